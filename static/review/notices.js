// What the desk tells the moderator: trouble above the post, and quiet news below it.

import { say } from "./phrases.js";

const trouble = document.getElementById("trouble");
const status = document.getElementById("status");

export function tell(phrase) {
  status.textContent = phrase ? say(phrase) : "";
}

export function warn(phrase, { cause = "", remedy = null } = {}) {
  trouble.hidden = false;
  trouble.dataset.about = phrase ?? "";
  trouble.firstElementChild.textContent = `${phrase ? say(phrase) : ""} ${cause}`.trim();
  for (const offer of trouble.querySelectorAll("[data-remedy]")) offer.hidden = offer.dataset.remedy !== remedy;
  trouble.scrollIntoView({ block: "nearest" });
}

/** With phrases, only a warning about one of those. */
export function calm(...phrases) {
  if (!phrases.length || phrases.includes(trouble.dataset.about)) trouble.hidden = true;
}
