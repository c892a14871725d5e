// The spans of one post, what is selected among its words, and every way to change them.

import { overlap } from "./words.js";

export class SpanEditor {
  spans = [];
  muted = false; // a harmless post shows no spans, but keeps them in case the verdict changes back
  chosen = null; // one of the spans
  cursor = null; // the word that the keyboard is on
  pending = null; // words that were selected on purpose, and have no category yet
  anchor = null; // the word that they were selected from

  constructor(words, { onSelect, onChange }) {
    Object.assign(this, { words, onSelect, onChange });
  }

  get value() {
    return this.spans.map((span) => this.words.toPoints(span));
  }

  set value(spans) {
    this.spans = spans.map((span) => this.words.toUnits(span));
    this.chosen = this.cursor = this.pending = this.anchor = null;
  }

  get shown() {
    return this.muted ? [] : this.spans;
  }

  /** What a key acts on. A post's only span need not be chosen first. */
  get target() {
    return this.pending ?? this.chosen ?? this.cursor ?? (this.shown.length === 1 ? this.shown[0] : null);
  }

  select({ chosen = null, cursor = null, pending = null, anchor = null } = {}) {
    Object.assign(this, { chosen, cursor, pending, anchor });
    this.onSelect();
  }

  selectWords(range) {
    const words = this.words.all.filter((word) => overlap(word, range));
    this.select({ pending: range, anchor: words[0], cursor: words.at(-1) });
  }

  move(steps) {
    const edge = steps > 0 ? 0 : this.words.text.length;
    const from = this.cursor ?? this.chosen ?? { start: edge, end: edge };
    const cursor = this.words.beyond(from, steps);
    if (cursor) this.select({ cursor, chosen: this.shown.find((span) => overlap(span, cursor)) });
  }

  extend(steps) {
    if (this.chosen && !this.cursor) return this.nudge("end", Math.sign(steps));
    const anchor = this.anchor ?? this.cursor ?? this.words.stops[0];
    if (!anchor) return;
    const cursor = this.words.beyond(this.cursor ?? { start: 0, end: 0 }, steps);
    const pending = { start: Math.min(anchor.start, cursor.start), end: Math.max(anchor.end, cursor.end) };
    this.select({ anchor, cursor, pending });
  }

  /** To the next span or the one before, round and round. */
  step(by) {
    const { shown } = this;
    const here = (this.chosen ?? this.cursor)?.start;
    const next = by > 0 ? shown.find((span) => span.start > here) : shown.findLast((span) => span.start < here);
    this.select({ chosen: next ?? shown.at(by > 0 ? 0 : -1) });
  }

  nudge(edge, step) {
    const { target } = this;
    if (target) this.reshape(this.words.nudge(target, edge, step), this.others(target));
  }

  others(range) {
    return this.shown.filter((span) => span !== range);
  }

  /** A range without a category is only a selection. */
  reshape({ start, end, category }, others) {
    if (category) this.put({ start, end, category }, others);
    else this.selectWords({ start, end });
  }

  categorise(category) {
    const { target } = this;
    if (target) this.reshape({ ...target, category }, this.others(target));
  }

  remove(range = this.target) {
    if (!range || this.muted) return;
    this.spans = this.outside(range, this.spans);
    this.select();
    this.onChange({ marked: false });
  }

  put(span, others) {
    this.spans = [...this.outside(span, others), span].sort((a, b) => a.start - b.start);
    this.muted = false;
    this.select({ chosen: span });
    this.onChange({ marked: true });
  }

  /** Spans never overlap: each keeps only its words outside the range. */
  outside(range, spans) {
    return spans.flatMap((span) => {
      if (!overlap(span, range)) return [span];
      const sides = [[span.start, range.start], [range.end, span.end]].filter(([start, end]) => start < end);
      return sides.flatMap(([start, end]) => {
        const kept = this.words.snap(start, end);
        return kept ? [{ ...span, start: Math.max(start, kept.start), end: Math.min(end, kept.end) }] : [];
      });
    });
  }
}
