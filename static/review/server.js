const PATIENCE_MS = 15000;

// Read afresh each time, since signing in again changes it.
export function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}

/** Resolves to null on success, or else to a message and perhaps a remedy. */
export async function send(url, body = {}) {
  let response;
  try {
    response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
  } catch {
    return { message: "Not saved: Hakem cannot be reached. Your edits are kept, so try again." };
  }
  if (response.ok) return null;
  if ([401, 403].includes(response.status)) {
    return { message: "Not saved: you are signed out. Your edits are kept, so sign in and try again.", remedy: "sign-in" };
  }
  const { detail } = await response.json().catch(() => ({}));
  if ([404, 409].includes(response.status)) return { message: `Not saved. ${detail ?? ""}`, remedy: "move-on" };
  return { message: `Not saved: ${detail ?? "the server failed."} Your edits are kept.` };
}
