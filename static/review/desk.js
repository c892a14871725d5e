// The review page: fetch a post, take its keys, save the decision, fetch the next.

import { LabelForm } from "./label.js";
import { csrfToken, send } from "./server.js";

const RENEW_MS = 60000;
const RETRY_MS = 3000;
// Nobody reads a post this fast, so an Enter this early was meant for the one before.
const GLANCE_MS = 250;

const HOLD_ENDED = "Your hold on this post ran out. You can still save, unless someone else has taken it.";

const desk = document.getElementById("desk");
const trouble = document.getElementById("trouble");
let showing = new AbortController();

function advance() {
  htmx.trigger(desk, "advance");
}

function report(problem) {
  trouble.hidden = !problem;
  trouble.firstElementChild.textContent = problem?.message ?? "";
  for (const offer of trouble.querySelectorAll("[data-remedy]")) {
    offer.hidden = offer.dataset.remedy !== problem?.remedy;
  }
  if (problem) trouble.scrollIntoView({ block: "nearest" });
}

function open(form, signal) {
  const label = new LabelForm(form, signal);
  const shownAt = performance.now();

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy === "true" || performance.now() - shownAt < GLANCE_MS) return;
    if (label.objection) return report({ message: label.objection });
    form.ariaBusy = form.inert = true;
    const problem = await send(form.action, label.decision);
    report(problem);
    if (problem) {
      form.ariaBusy = form.inert = false;
      return;
    }
    label.forget();
    document.querySelector(".flash")?.remove();
    advance();
  });
  document.addEventListener("keydown", (event) => press(event, form, label.editor), { signal });

  // Only someone who is at the desk keeps the post; a forgotten tab lets it go.
  let active = false;
  for (const type of ["keydown", "pointermove", "wheel"]) {
    document.addEventListener(type, () => (active = true), { signal, passive: true });
  }
  const renewals = setInterval(async () => {
    if (!active) return;
    active = false;
    const problem = await send(form.dataset.renewal);
    if (problem?.remedy === "move-on" && !signal.aborted) report({ ...problem, message: HOLD_ENDED });
  }, RENEW_MS);
  signal.addEventListener("abort", () => clearInterval(renewals));
}

function press(event, form, editor) {
  if (event.ctrlKey || event.metaKey || event.altKey || form.inert) return;
  if (event.key === "Enter") {
    if (event.target.closest("a, .bar, #trouble, .restore") || event.target.matches(".remove")) return;
    if (!event.repeat) form.requestSubmit();
  } else if (event.key === "Escape") {
    editor.choose(null);
    if (!trouble.querySelector("[data-remedy]:not([hidden])")) report(null);
  } else if (event.key === "Delete" || event.key === "Backspace") {
    editor.remove();
  } else {
    // By the key's place, not its letter, so that Turkish and Arabic layouts work.
    const control = form.querySelector(`[data-key="${event.code.replace("Numpad", "Digit")}"]`);
    if (!control) return;
    control.click();
  }
  event.preventDefault();
}

desk.addEventListener("htmx:configRequest", (event) => {
  event.detail.headers["X-CSRFToken"] = csrfToken();
});
desk.addEventListener("htmx:afterSwap", () => {
  showing.abort();
  showing = new AbortController();
  report(null);
  const shown = desk.firstElementChild;
  if (shown.matches(".review")) open(shown, showing.signal);
  // A hidden tab paints no frames, so it takes no post that nobody would see.
  else setTimeout(() => requestAnimationFrame(advance), Number(shown.dataset.retry));
});
for (const failure of ["htmx:sendError", "htmx:responseError"]) {
  desk.addEventListener(failure, () => {
    report({ message: "The next post cannot be fetched. Trying again…" });
    setTimeout(advance, RETRY_MS);
  });
}
// A clicked link keeps the focus, and the next Enter would follow it again instead of saving.
document.addEventListener("click", (event) => event.target.closest("a[target]")?.blur());
trouble.querySelector("button").addEventListener("click", advance);
document.addEventListener("DOMContentLoaded", () => {
  htmx.process(desk);
  advance();
});
