// One leased post: its form, its label, and whether it has been shown enough to be decided.

import { Label } from "./label.js";
import { say } from "./phrases.js";
import { followPointer } from "./pointer.js";
import { Reading } from "./reading.js";
import { SpanEditor } from "./spans.js";
import { Words } from "./words.js";

export class Post {
  heldAt = Date.now();

  constructor(element) {
    const data = JSON.parse(element.querySelector("script").textContent);
    this.element = element;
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
    this.reading = new Reading(element, this.editor);
    // The model's spans are the ones to mask, whatever a draft has done to them.
    this.editor.value = data.predicted?.spans ?? [];
    this.reading.mask(data.masked);
    this.label = new Label(this.editor, data);
    followPointer(this.reading);
    element.addEventListener("submit", (event) => event.preventDefault());
    // A click, not a change, so that choosing the verdict that is already set counts too.
    element.addEventListener("click", ({ target }) => {
      if (!target.matches("input")) return;
      this.label.set(target.name, target.value, target.checked);
      this.draw();
    });
    this.draw();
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

  discard() {
    this.label.discard();
    this.draw();
  }

  enter() {
    this.draw();
    this.reading.reveal();
  }

  draw() {
    const { element, label } = this;
    const { value, edited } = label;
    for (const input of element.querySelectorAll("input")) {
      input.checked = [value[input.name]].flat().map(String).includes(input.value);
    }
    element.querySelector(".judgement").inert = this.isCovered;
    element.classList.toggle("harmless", value.verdict === "none");
    const verb = label.predicted && !edited.length ? "accept" : "save";
    const phrase = this.isHidden ? "show-post" : value.verdict ? `${verb}-${value.action}` : "no-verdict";
    element.querySelector(".decide .primary span").textContent = say(phrase);
    element.querySelector("[data-command=discard]").hidden = !edited.length && !label.fields.action;
    this.reading.draw();
  }
}
