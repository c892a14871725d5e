// One leased post: its form, its label, and whether it has been shown enough to be decided.

import { Label } from "./label.js";
import { say } from "./phrases.js";
import { followPointer } from "./pointer.js";
import { Reading } from "./reading.js";
import { SpanEditor } from "./spans.js";
import { Words } from "./words.js";

export class Post {
  heldAt = Date.now();

  constructor(element, draft) {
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
    this.reading = new Reading(element, this.editor, data.matches);
    // The model's spans are the ones to mask, whatever a draft has done to them.
    this.editor.value = data.predicted?.spans ?? [];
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
    return this.reading.wasUnmasked || !this.reading.masks.length ? this.label.whole : this.label.checked;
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
    const { value, edited } = label;
    for (const input of element.querySelectorAll(".judgement input")) {
      input.checked = [value[input.name]].flat().map(String).includes(input.value);
    }
    element.querySelector(".judgement").inert = this.isCovered;
    element.classList.toggle("harmless", value.verdict === "none");
    const verb = label.predicted && !edited.length ? "accept" : "save";
    const phrase = this.isHidden ? "show-post" : value.verdict ? `${verb}-${value.action}` : "no-verdict";
    element.querySelector(".decide .primary span").textContent = say(phrase);
    const discard = element.querySelector("[data-command=discard]");
    discard.hidden = !label.isChanged && !label.discarded;
    discard.lastChild.textContent = say(label.isChanged ? "discard" : "restore");
    this.reading.draw();
  }
}
