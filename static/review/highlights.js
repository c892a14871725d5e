// Highlights are drawn behind one unbroken text node. Wrapping words in elements
// would let a span reorder mixed Arabic and Latin text, or break joined letters.

const RIGHT_TO_LEFT = /[\p{Script=Arabic}\p{Script=Hebrew}]/u;

export class Highlights {
  constructor(sheet, text) {
    this.sheet = sheet;
    this.block = sheet.querySelector(".text");
    this.overlay = sheet.querySelector(".overlay");
    this.node = this.block.appendChild(new Text(text));
    this.isRtl = this.block.dir === "rtl";
  }

  /** Each mark is a range with a `style`, and perhaps a `hue`, a `name`, `grips` or `isAbove`. */
  draw(marks) {
    const origin = this.sheet.getBoundingClientRect();
    const behind = new DocumentFragment();
    const above = new DocumentFragment();
    const place = (layer, className, mark, { left, top, width, height }) => {
      const element = layer.appendChild(document.createElement("div"));
      element.className = className;
      element.dataset.hue = mark.hue ?? "";
      const sizes = { left: left - origin.left, top: top - origin.top, width, height };
      for (const [name, size] of Object.entries(sizes)) element.style[name] = `${size}px`;
      return element;
    };

    for (const mark of marks) {
      const boxes = this.boxes(mark.start, mark.end);
      if (!boxes.length) continue;
      for (const box of boxes) place(mark.isAbove ? above : behind, mark.style, mark, box);
      if (mark.name) {
        const firstLine = boxes.filter((box) => box.top < boxes[0].bottom - 2);
        const left = this.isRtl ? Math.max(...firstLine.map((box) => box.right)) : Math.min(...firstLine.map((box) => box.left));
        place(behind, this.isRtl ? "tag rtl" : "tag", mark, { left, top: boxes[0].top }).textContent = mark.name;
      }
      for (const edge of mark.grips ? ["start", "end"] : []) {
        place(above, "handle", mark, this.edge(mark, edge) ?? boxes[0]).dataset.edge = edge;
      }
    }
    this.sheet.querySelector(".highlights").replaceChildren(behind);
    this.overlay.replaceChildren(above);
    this.separateTags();
  }

  /** The names of short spans that stand side by side would otherwise hide each other. */
  separateTags() {
    const tags = [...this.sheet.querySelectorAll(".tag")].map((tag) => ({ tag, box: tag.getBoundingClientRect() }));
    for (const [index, { tag, box }] of tags.entries()) {
      const next = tags[index + 1]?.box;
      if (!next || Math.abs(next.top - box.top) > 4) continue;
      const room = this.isRtl ? box.right - next.right : next.left - box.left;
      if (room > 0 && room < box.width + 2) tag.style.maxWidth = `${room - 2}px`;
    }
  }

  /** In a long post, scroll to a range unless it is in view. */
  reveal(range) {
    const [box] = this.boxes(range.start, range.end);
    const scroller = this.sheet.parentElement;
    const view = scroller.getBoundingClientRect();
    if (box && (box.top - 20 < view.top || box.bottom > view.bottom)) {
      scroller.scrollTop += box.top - view.top - view.height / 2;
    }
  }

  boxes(start, end) {
    const range = new Range();
    range.setStart(this.node, start);
    range.setEnd(this.node, end);
    return [...range.getClientRects()].filter((box) => box.width > 0).reduce(joinTouching, []);
  }

  /** Which side of its letter an edge is on depends on that letter's own direction. */
  edge(mark, edge) {
    const graphemes = new Intl.Segmenter().segment(this.node.data);
    const { segment, index } = graphemes.containing(edge === "start" ? mark.start : mark.end - 1);
    const [box] = this.boxes(index, index + segment.length);
    const rtl = /\p{L}/u.test(segment) ? RIGHT_TO_LEFT.test(segment) : this.isRtl;
    return box && { left: (edge === "start") === rtl ? box.right : box.left, top: box.top, height: box.height };
  }

  covers(range, x, y) {
    const inside = (box) => box.left <= x && x <= box.right && box.top - 16 <= y && y <= box.bottom;
    return this.boxes(range.start, range.end).some(inside);
  }

  offsetAt(x, y) {
    // A handle under the pointer would hide the text from the hit test.
    this.overlay.hidden = true;
    const caret = document.caretPositionFromPoint?.(x, y);
    const range = caret ? null : document.caretRangeFromPoint?.(x, y);
    this.overlay.hidden = false;
    const node = caret?.offsetNode ?? range?.startContainer;
    return node === this.node ? (caret?.offset ?? range.startOffset) : null;
  }

  /** The part of the browser's selection that lies in the text. */
  selection() {
    const selection = getSelection();
    if (selection.isCollapsed || !selection.getRangeAt(0).intersectsNode(this.node)) return null;
    const { startContainer, startOffset, endContainer, endOffset } = selection.getRangeAt(0);
    return {
      start: startContainer === this.node ? startOffset : 0,
      end: endContainer === this.node ? endOffset : this.node.length,
    };
  }
}

// A line's trailing space, and each change of direction, comes as a box of its own.
function joinTouching(boxes, box) {
  const last = boxes.at(-1);
  const touches = last && Math.abs(last.top - box.top) < 4 && box.left < last.right + 1 && last.left < box.right + 1;
  if (!touches) boxes.push(box);
  else {
    const left = Math.min(last.left, box.left);
    boxes.splice(-1, 1, new DOMRect(left, last.top, Math.max(last.right, box.right) - left, last.height));
  }
  return boxes;
}
