// Show a post's text with its spans, the selection and the masks.

import { Highlights } from "./highlights.js";
import { say } from "./phrases.js";
import { overlap } from "./words.js";

const BLANKED = "•••";

export class Reading {
  grips = false; // handles are for the mouse and touch, and would only clutter the keyboard's view
  masks = [];
  wasUnmasked = false;

  constructor(form, editor, matches) {
    this.matches = matches.map((match) => editor.words.toUnits(match));
    this.form = form;
    this.editor = editor;
    this.highlights = new Highlights(form.querySelector(".sheet"), editor.words.text);
    this.palette = [...form.querySelectorAll(".palette button")];
  }

  get isMasked() {
    return this.form.classList.contains("masked");
  }

  /** The masks stay put while the spans are edited, so that no edit uncovers a word. */
  mask(on) {
    this.form.classList.toggle("masked", on);
    if (!on) this.wasUnmasked = true;
    this.masks = on ? joined([...this.editor.spans, ...this.matches]) : [];
    this.form.querySelector("[data-command=mask]").ariaPressed = on;
    this.highlights.block.ariaHidden = on;
    const whole = { start: 0, end: this.editor.words.text.length };
    this.form.querySelector(".masked-text").textContent = on ? this.visibleText(whole) : "";
    this.draw();
  }

  get isMostlyMasked() {
    const masked = this.masks.reduce((sum, mask) => sum + mask.end - mask.start, 0);
    return masked > 0.8 * this.editor.words.text.trim().length;
  }

  visibleText(range) {
    const hidden = this.masks.filter((mask) => overlap(mask, range));
    const starts = [range.start, ...hidden.map((mask) => mask.end)];
    const ends = [...hidden.map((mask) => mask.start), range.end];
    return starts.map((start, index) => this.editor.words.text.slice(start, ends[index])).join(BLANKED);
  }

  button(category) {
    return this.palette.find((button) => button.value === category);
  }

  draw() {
    if (!this.form.isConnected) return;
    const { shown, chosen, cursor, pending, target } = this.editor;
    const marks = shown.map((span) => {
      const { hue, name } = this.button(span.category).dataset;
      return { ...span, hue, name, span, style: span === chosen ? "highlight chosen" : "highlight" };
    });
    const selected = pending ?? chosen ?? cursor;
    this.highlights.draw([
      ...marks,
      ...this.matches.map((match) => ({ ...match, style: "match" })),
      ...this.masks.map((mask) => ({ ...mask, style: "mask", isAbove: true })),
      ...(selected ? [{ ...selected, style: pending ? "pending" : "outline", isAbove: true, grips: this.grips }] : []),
      ...(cursor && cursor !== selected ? [{ ...cursor, style: "cursor", isAbove: true }] : []),
    ]);
    this.drawList(marks);
    for (const button of this.palette) {
      button.disabled = !target;
      button.ariaPressed = button.value === chosen?.category;
    }
    const category = this.button(chosen?.category);
    this.form.querySelector(".hint").textContent = category
      ? `${category.title}\n${say("hint-span")}`.trim()
      : say(pending ? "no-category" : "hint");
    const spoken = pending ?? cursor ?? chosen;
    this.form.querySelector(".spoken").textContent = spoken ? `${this.visibleText(spoken)} ${category?.dataset.name ?? ""}` : "";
  }

  drawList(marks) {
    const list = this.form.querySelector(".spans");
    const hadFocus = list.contains(document.activeElement);
    const rows = marks.map(({ span, hue, name }, index) => {
      const row = this.form.querySelector(".span-row").content.firstElementChild.cloneNode(true);
      row.classList.toggle("chosen", span === this.editor.chosen);
      row.dataset.hue = hue;
      row.querySelector("kbd").textContent = index < 9 ? `⇧${index + 1}` : "↓";
      row.querySelector(".tag").textContent = name;
      row.querySelector("bdi").textContent = this.visibleText(span);
      row.querySelector(".pick").addEventListener("click", () => {
        this.grips = true;
        this.editor.select({ chosen: span });
        this.reveal();
      });
      row.querySelector(".remove").addEventListener("click", () => this.editor.remove(span));
      return row;
    });
    list.replaceChildren(...rows);
    if (hadFocus) list.querySelector(".chosen .pick")?.focus();
  }

  reveal() {
    const range = this.editor.cursor ?? this.editor.chosen ?? this.editor.shown[0];
    if (range) this.highlights.reveal(range);
  }
}

function joined(ranges) {
  const apart = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    if (start < apart.at(-1)?.end) apart.at(-1).end = Math.max(end, apart.at(-1).end);
    else apart.push({ start, end });
  }
  return apart;
}
