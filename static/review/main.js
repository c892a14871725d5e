// Connect the page's events to the desk.

import { Desk } from "./desk.js";
import { press } from "./keys.js";
import { askForNote, followNotes } from "./notes.js";
import { calm } from "./notices.js";
import { followSelection } from "./pointer.js";

const stage = document.getElementById("stage");
const desk = new Desk(stage);

// These leave the post or card behind, so a hasty press must not reach them.
const FINAL = {
  accept: () => desk.decide((post) => post.accepted),
  confirmVerdict: () => desk.decide(({ label }) => label.checked),
  removeOther: () => desk.decide(({ label }) => label.forAnotherReason),
  skip: () => desk.finish(desk.post, "skip"),
  moveOn: () => desk.moveOn(),
  snooze: () => desk.snooze(),
  resume: () => desk.resume(),
};
const OTHER = {
  undo: () => desk.undo(),
  rest: () => desk.rest(),
  bringBack: ({ url }) => desk.bringBack(url),
  mask: () => desk.post.toggleMask(),
  discard: () => desk.post.discard(),
  take: ({ side }) => desk.post.take(Number(side)),
  escalate: () => askForNote("escalation", desk.post, (note) => desk.finish(desk.post, "escalation", { note })),
};

function activate(control, event) {
  const { command, dialog } = control.dataset;
  if (dialog) document.getElementById(dialog).showModal();
  else if (!command) control.click();
  else if (command in OTHER) OTHER[command](control.dataset);
  else if (!desk.isHasty(event)) FINAL[command]();
}

document.addEventListener("keydown", (event) => {
  // A dialog's close event comes late, and until then the stage may show a post that has left.
  desk.draw();
  if (desk.isStray(event)) return;
  press(event, desk.isWaiting ? null : desk.post, activate);
  if (!desk.post?.editor.pending) calm("no-category");
  if (desk.post?.label.fields.verdict) calm("no-verdict");
  if (event.key === "Escape") calm("not-undone");
});
document.addEventListener("click", (event) => {
  // A clicked control would keep the focus, and the next Enter would press it again.
  if (event.detail && !event.target.closest("dialog")) setTimeout(() => document.querySelector("dialog[open]") || document.activeElement.blur());
  const control = event.target.closest("[data-command], [data-dialog]");
  if (control) activate(control, event);
});
document.addEventListener("pointerdown", () => document.querySelector(".picking")?.classList.remove("picking"));
document.addEventListener("selectionchange", () => desk.post && followSelection(desk.post.reading));
new ResizeObserver(() => desk.post?.reading.draw()).observe(stage);

for (const dialog of document.querySelectorAll("dialog")) {
  dialog.addEventListener("close", () => document.activeElement.blur());
}
followNotes(desk);

for (const type of ["keydown", "pointerdown", "pointermove", "wheel"]) {
  const signOfLife = () => {
    desk.sitting.touch();
    desk.hand.keep();
  };
  document.addEventListener(type, signOfLife, { capture: true, passive: true });
}
// Another tab may have handed these posts back, as new wellbeing choices do.
addEventListener("focus", () => desk.hand.keep(0));
addEventListener("beforeunload", (event) => desk.saving && event.preventDefault());
addEventListener("pagehide", () => desk.hand.releaseUnseen());
