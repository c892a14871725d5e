// One leased post: its form, its label, and whether it has been shown enough to be decided.

import { Label } from "./label.js";
import { say } from "./phrases.js";
import { followPointer } from "./pointer.js";
import { Reading } from "./reading.js";
import { SpanEditor } from "./spans.js";
import { Words } from "./words.js";

export class Post {
  heldAt = Date.now();
  notes = {}; // by dialog, kept until the post is saved

  constructor(element, draft) {
    const data = JSON.parse(element.querySelector("script").textContent);
    this.element = element;
    this.kind = data.kind;
    this.sides = data.sides;
    this.id = element.dataset.review;
    this.urls = element.dataset;
    this.editor = new SpanEditor(new Words(data.text), {
      onSelect: () => this.reading.draw(),
      onChange: ({ marked }) => {
        if (marked) this.label.becomeAbusive("offensive");
        this.label.remember();
        this.draw();
      },
    });
    this.reading = new Reading(element, this.editor, data.matches);
    // The model's spans are the ones to mask, whatever a draft has done to them.
    this.editor.value = data.masks;
    this.reading.mask(data.masked);
    this.label = new Label(this.editor, data, (name, key) => this.offers(name, key), draft);
    followPointer(this.reading);
    element.addEventListener("submit", (event) => event.preventDefault());
    // A click, not a change, so that choosing the verdict that is already set counts too.
    element.addEventListener("click", ({ target }) => {
      if (!target.matches(".judgement input")) return;
      this.label.set(target.name, target.value, target.checked);
      this.draw();
    });
    this.draw();
  }

  offers(name, key) {
    return [...this.element.querySelectorAll(name === "spans" ? ".palette button" : `[name=${name}]`)].some(({ value }) => value === key);
  }

  /** Nobody has checked words that stayed masked. */
  get accepted() {
    const { label, reading } = this;
    const decision = reading.wasUnmasked || !reading.masks.length ? label.whole : label.checked;
    return label.base.otherReason && label.equals(label.base) ? { ...(decision.verdict ? decision : { action: label.action }), other_reason: true } : decision;
  }

  get withCopies() {
    return Boolean(this.element.querySelector(".copies :checked"));
  }

  get isCovered() {
    return this.element.classList.contains("covered");
  }

  get isHidden() {
    return this.isCovered || this.reading.isMostlyMasked;
  }

  /** One layer at a time: the cover, then the masks. */
  unveil() {
    if (this.isCovered) this.element.classList.remove("covered");
    else this.reading.mask(false);
    this.enter();
  }

  toggleMask() {
    this.reading.mask(!this.reading.isMasked);
    this.draw();
  }

  take(index) {
    this.taken = index;
    this.label.take(this.sides[index]);
    this.draw();
  }

  discard() {
    this.label.discardOrRestore();
    this.draw();
  }

  enter() {
    this.draw();
    this.reading.reveal();
  }

  draw() {
    const { element, label } = this;
    const { value } = label;
    for (const input of element.querySelectorAll(".judgement input")) {
      input.checked = [value[input.name]].flat().map(String).includes(input.value);
    }
    element.querySelector(".judgement").inert = this.isCovered;
    element.classList.toggle("harmless", value.verdict === "none");
    element.querySelector(".decide .primary span").textContent = say(this.nextStep);
    this.drawSides();
    const discard = element.querySelector("[data-command=discard]");
    discard.hidden = !label.isChanged && !label.discarded;
    discard.lastChild.textContent = say(label.isChanged ? "discard" : "restore");
    this.reading.draw();
  }

  get nextStep() {
    const { label } = this;
    if (this.isHidden) return "show-post";
    if (this.kind === "audit") return label.equals(label.original) ? "uphold" : "overturn";
    if (!label.fields.verdict && !label.base.otherReason) return this.kind === "adjudication" ? "no-choice" : "no-verdict";
    return `${label.start && !label.edited.length ? "accept" : "save"}-${label.action}`;
  }

  /** J belongs to the side after the one that was last taken. */
  drawSides() {
    const next = ((this.taken ?? -1) + 1) % this.sides.length;
    this.element.querySelectorAll("[data-command=take]").forEach((button, index) => {
      button.ariaPressed = this.label.equals(this.sides[index]);
      if (index === next) button.dataset.key = "j";
      else delete button.dataset.key;
    });
  }
}
