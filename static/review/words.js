// Offsets in the page count UTF-16 units, as the DOM does. The server's count code points.

export class Words {
  constructor(text) {
    this.text = text;
    this.units = [0];
    for (const point of text) this.units.push(this.units.at(-1) + point.length);
    this.points = new Map(this.units.map((unit, point) => [unit, point]));
  }

  toUnits({ start, end, category }) {
    return { start: this.units[start], end: this.units[end], category };
  }

  toPoints({ start, end, category }) {
    return { start: this.points.get(start), end: this.points.get(end), category };
  }

  get all() {
    return (this.found ??= findWords(this.text));
  }

  /** Where the keyboard stops: not at punctuation, unless there is nothing else. */
  get stops() {
    this.solid ??= this.all.filter((word) => !word.isPunctuation);
    return this.solid.length ? this.solid : this.all;
  }

  /** The word that many steps beyond a range, or the nearest to it that there is. */
  beyond(range, steps) {
    const { stops } = this;
    const index = steps > 0
      ? stops.findLastIndex((word) => word.start < range.end)
      : stops.findLastIndex((word) => word.end <= range.start) + 1;
    return stops[Math.max(0, Math.min(stops.length - 1, index + steps))];
  }

  /** A range with one edge moved by a word, forwards or back. It keeps at least one word. */
  nudge(range, edge, step) {
    const places = this.stops.map((word) => word[edge]);
    const place = step > 0 ? places.find((at) => at > range[edge]) : places.findLast((at) => at < range[edge]);
    const moved = { ...range, [edge]: place };
    return moved.start < moved.end ? moved : range;
  }

  /** The whole words that a range touches, or null if it holds only blanks. */
  snap(start, end) {
    const touched = this.all.filter((word) => overlap(word, { start, end }));
    const solid = touched.filter((word) => !word.isPunctuation);
    const kept = solid.length ? solid : touched;
    return kept.length ? { start: kept[0].start, end: kept.at(-1).end } : null;
  }
}

export function overlap(a, b) {
  return a.start < b.end && b.start < a.end;
}

// Built from graphemes, so that no edge can fall inside a letter or an emoji.
function findWords(text) {
  const words = [];
  let joinable = false;
  for (const { segment, index } of new Intl.Segmenter().segment(text)) {
    const end = index + segment.length;
    const ahead = text.slice(end, end + 2);
    const linksOn = (joinable ? /^['’_*\p{Cf}]/u : /^[#@]/).test(segment) && /^[\p{L}\p{N}]/u.test(ahead);
    const isLetter = /^[\p{L}\p{N}]/u.test(segment) || linksOn;
    if (isLetter && joinable) words.at(-1).end = end;
    else if (!/^[\s\p{Cf}]/u.test(segment)) {
      words.push({ start: index, end, isPunctuation: !isLetter && /^\p{P}/u.test(segment) });
    }
    joinable = isLetter;
  }
  return words;
}
