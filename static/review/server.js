import { say } from "./phrases.js";

const PATIENCE_MS = 10000;
// Browsers refuse to keep a larger request alive past the page's end.
const MOST_KEPT_ALIVE = 16000;

// Read afresh each time, since signing in again changes it.
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ?? "";
}

/** Resolves to the answer's `text`, or to a `problem`: a cause, and perhaps a remedy. */
export async function send(url, value = {}) {
  const body = JSON.stringify(value);
  let response, text;
  try {
    response = await fetch(url, {
      method: "POST",
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      body,
      keepalive: body.length < MOST_KEPT_ALIVE,
      redirect: "manual",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    text = await response.text();
  } catch {
    return { problem: { cause: say("unreachable") } };
  }
  if (response.ok) return { text };
  if (response.type === "opaqueredirect" || [401, 403].includes(response.status)) {
    return { problem: { cause: say("signed-out"), remedy: "sign-in" } };
  }
  const isJson = response.headers.get("Content-Type") === "application/json";
  const cause = isJson ? JSON.parse(text).detail : say("failed");
  return { problem: { cause, remedy: [404, 409].includes(response.status) ? "move-on" : null } };
}

export function parse(html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  return document.adoptNode(template.content.firstElementChild);
}
