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

  /** The whole words that a range touches, or null if it holds only blanks. */
  snap(start, end) {
    this.words ??= findWords(this.text);
    const touched = this.words.filter((word) => word.start < end && start < word.end);
    const solid = touched.filter((word) => !word.isPunctuation);
    const kept = solid.length ? solid : touched;
    return kept.length ? { start: kept[0].start, end: kept.at(-1).end } : null;
  }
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
