// Add, choose, resize, recategorise and remove the spans of one post.

import { Highlights } from "./highlights.js";
import { Words } from "./words.js";

export class SpanEditor {
  spans = [];
  chosen = null; // one of the spans
  pending = null; // words that are selected, and have no category yet
  muted = false; // a harmless post shows no spans, but keeps them in case the verdict changes back

  constructor(form, text, { onChange, signal }) {
    this.form = form;
    this.onChange = onChange;
    this.words = new Words(text);
    this.sheet = form.querySelector(".sheet");
    this.highlights = new Highlights(this.sheet, text);
    this.palette = [...form.querySelectorAll(".palette button")];

    for (const button of this.palette) {
      // Pressing a button would otherwise drop the selection before the click.
      button.addEventListener("mousedown", (event) => event.preventDefault());
      button.addEventListener("click", () => this.categorise(button.value));
    }
    this.sheet.addEventListener("pointerdown", (event) => this.dragEdge(event));
    this.highlights.block.addEventListener("click", (event) => this.chooseAt(event));
    document.addEventListener("selectionchange", () => this.followSelection(), { signal });
    const resizes = new ResizeObserver(() => this.draw());
    resizes.observe(this.sheet);
    signal.addEventListener("abort", () => resizes.disconnect());
  }

  get value() {
    return this.spans.map((span) => this.words.toPoints(span));
  }

  set value(spans) {
    this.spans = spans.map((span) => this.words.toUnits(span));
    this.chosen = this.pending = null;
  }

  get shown() {
    return this.muted ? [] : this.spans;
  }

  choose(span) {
    this.chosen = span ?? null;
    this.pending = null;
    getSelection().removeAllRanges();
    this.draw();
  }

  chooseAt({ clientX, clientY }) {
    if (this.highlights.selection()) return;
    this.choose(this.shown.find((span) => this.highlights.covers(span, clientX, clientY)));
  }

  followSelection() {
    const selected = this.highlights.selection();
    if (!selected && !this.pending) return;
    this.pending = selected && this.words.snap(selected.start, selected.end);
    this.chosen = null;
    this.draw();
  }

  categorise(category) {
    const range = this.pending ?? this.chosen;
    if (!range) return;
    this.put({ ...range, category }, this.shown.filter((span) => span !== this.chosen));
  }

  remove(span = this.chosen) {
    if (!span) return;
    this.spans = this.spans.filter((other) => other !== span);
    this.choose(null);
    this.onChange({ marked: false });
  }

  /** Spans never overlap: the others keep only their words outside the new one. */
  put(span, others) {
    const trimmed = others.flatMap((other) => {
      if (other.end <= span.start || span.end <= other.start) return [other];
      const sides = [[other.start, span.start], [span.end, other.end]].filter(([start, end]) => start < end);
      return sides.flatMap(([start, end]) => {
        const kept = this.words.snap(start, end);
        return kept ? [{ ...other, start: Math.max(start, kept.start), end: Math.min(end, kept.end) }] : [];
      });
    });
    this.spans = [...trimmed, span].sort((a, b) => a.start - b.start);
    this.muted = false;
    this.choose(span);
    this.onChange({ marked: true });
  }

  dragEdge(down) {
    const { edge } = down.target.dataset;
    if (!edge) return;
    down.preventDefault();
    const original = this.chosen;
    const others = this.spans.filter((span) => span !== original);
    const handles = this.sheet.querySelector(".handles");
    const dragging = new AbortController();
    const listen = (type, handler) => this.sheet.addEventListener(type, handler, { signal: dragging.signal });
    this.sheet.setPointerCapture(down.pointerId);
    this.sheet.classList.add("dragging");
    listen("pointermove", ({ clientX, clientY }) => {
      // The handle is under the pointer, and would hide the text from the hit test.
      handles.hidden = true;
      const offset = this.highlights.offsetAt(clientX, clientY);
      handles.hidden = false;
      if (offset === null) return;
      const range = edge === "start"
        ? this.words.snap(Math.min(offset, original.end - 1), original.end)
        : this.words.snap(original.start, Math.max(offset, original.start + 1));
      if (range && range[edge] !== this.chosen[edge]) this.put({ ...original, [edge]: range[edge] }, others);
    });
    listen("lostpointercapture", () => {
      dragging.abort();
      this.sheet.classList.remove("dragging");
    });
  }

  draw() {
    if (this.muted) this.chosen = null;
    const marks = this.shown.map((span) => {
      const { hue, name } = this.palette.find((button) => button.value === span.category).dataset;
      return { ...span, hue, name, span, chosen: span === this.chosen };
    });
    this.highlights.draw(this.pending ? [...marks, { ...this.pending, pending: true }] : marks);
    this.drawList(marks);
    for (const button of this.palette) {
      button.disabled = !this.pending && !this.chosen;
      button.ariaPressed = button.value === this.chosen?.category;
    }
    this.form.querySelector(".hint").textContent = this.pending
      ? "Choose a category for the selected words, or press Esc."
      : this.chosen
        ? "Drag an edge to resize the span, choose another category, or press Delete."
        : "Select words to mark them, or click a span to change it.";
  }

  drawList(marks) {
    const list = this.form.querySelector(".spans");
    const hadFocus = list.contains(document.activeElement);
    const rows = marks.map(({ span, hue, name, chosen }) => {
      const row = this.form.querySelector(".span-row").content.firstElementChild.cloneNode(true);
      row.classList.toggle("chosen", chosen);
      row.dataset.hue = hue;
      row.querySelector(".tag").textContent = name;
      row.querySelector("bdi").textContent = this.words.text.slice(span.start, span.end);
      row.querySelector(".pick").addEventListener("click", () => {
        this.choose(span);
        this.reveal();
      });
      row.querySelector(".remove").addEventListener("click", () => this.remove(span));
      return row;
    });
    list.replaceChildren(...rows);
    if (hadFocus) list.querySelector(".chosen .pick")?.focus();
  }

  /** In a long post, bring the chosen span, or else the first, into view. */
  reveal() {
    const box = this.sheet.querySelector(".highlight.chosen") ?? this.sheet.querySelector(".highlight");
    const scroller = this.sheet.parentElement;
    if (box) scroller.scrollTop = box.offsetTop - scroller.clientHeight / 2;
  }
}
