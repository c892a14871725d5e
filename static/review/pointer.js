// Select words, choose spans and drag their edges, with a mouse or a finger.

import { overlap } from "./words.js";

export function followPointer(reading) {
  const { sheet } = reading.highlights;
  let dragged = false;
  sheet.addEventListener("pointerdown", (event) => {
    reading.grips = true;
    sheet.classList.toggle("under-mouse", event.pointerType === "mouse");
    dragged = Boolean(event.target.dataset.edge);
    if (dragged) dragEdge(reading, event);
  });
  // Chromium would take a quick drag for a fling, and swallow the next tap to stop it.
  sheet.addEventListener("touchstart", (event) => event.target.dataset.edge && event.preventDefault());
  sheet.parentElement.addEventListener("click", (event) => {
    if (!dragged) chooseAt(reading, event);
    dragged = false;
  });
  for (const button of reading.palette) {
    // Pressing a button would otherwise drop the selection before the click.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => {
      getSelection().removeAllRanges();
      reading.editor.categorise(button.value);
    });
  }
}

export function followSelection({ editor, highlights }) {
  const selected = highlights.selection();
  const range = selected && editor.words.snap(selected.start, selected.end);
  if (range) editor.selectWords(range);
}

function chooseAt(reading, { clientX, clientY }) {
  const { editor, highlights } = reading;
  if (highlights.selection()) return followSelection(reading);
  const isHit = (range) => highlights.covers(range, clientX, clientY);
  if (reading.masks.some(isHit)) return reading.mask(false);
  const chosen = editor.shown.find(isHit);
  if (chosen) return editor.select({ chosen });
  const offset = highlights.offsetAt(clientX, clientY);
  const near = editor.words.stops.filter((word) => overlap(word, { start: offset - 1, end: offset + 1 }));
  editor.select({ cursor: near.find(isHit) });
}

function dragEdge({ editor, highlights }, down) {
  down.preventDefault();
  getSelection().removeAllRanges();
  const { sheet } = highlights;
  const { edge } = down.target.dataset;
  const original = editor.target;
  const others = editor.others(original);
  // A finger holds the knob below the line, but means the line.
  const handle = down.target.getBoundingClientRect();
  const lift = down.clientY - (handle.top + handle.height / 2);
  const dragging = new AbortController();
  const listen = (type, handler) => sheet.addEventListener(type, handler, { signal: dragging.signal });
  sheet.setPointerCapture(down.pointerId);
  sheet.classList.add("dragging");
  listen("pointermove", ({ clientX, clientY }) => {
    const offset = highlights.offsetAt(clientX, clientY - lift);
    if (offset === null) return;
    const range = edge === "start"
      ? editor.words.snap(Math.min(offset, original.end - 1), original.end)
      : editor.words.snap(original.start, Math.max(offset, original.start + 1));
    if (range && range[edge] !== editor.target?.[edge]) editor.reshape({ ...original, [edge]: range[edge] }, others);
  });
  listen("lostpointercapture", () => {
    dragging.abort();
    sheet.classList.remove("dragging");
  });
}
