// Turn key presses into clicks on the controls that name them, and into moves among the words.

const PICK_KEYS = "1234567890abcdefhijklmnopqrstuvwxyz"; // no G, so that pressing it twice picks nothing
const PAGE_WORDS = 15;
const REPEATING = /^(?:Arrow|Page|[qwer]$)/;

/** A Latin letter is itself, wherever the layout puts it. Any other letter goes by its place. */
function keyName({ key, code }) {
  if (/^[?؟]$/.test(key)) return "?";
  if (/^[A-Z][a-zA-Z0-9]+$/.test(key)) return key;
  const [, digit, letter] = code.match(/^(?:(?:Digit|Numpad)(\d)|Key(\w))$/) ?? [];
  if (digit) return digit;
  const byPlace = letter && /[^\p{Script=Latin}\p{ASCII}]/u.test(key);
  return (byPlace ? letter : key).replace(/[İı]/, "i").toLowerCase();
}

/** `activate` is given the control, and the key press for its time. */
export function press(event, post, activate) {
  const key = keyName(event);
  const isUndo = key === "z" && !event.altKey && !event.shiftKey;
  if ((event.ctrlKey || event.metaKey || event.altKey) && !isUndo) return;
  if (event.repeat && key === "Enter") return event.preventDefault();
  if (key === "Shift" || belongsToFocus(event.target, key)) return;
  if (event.repeat && !REPEATING.test(key)) return;
  const isReadable = post && !post.isCovered;
  const isUsed = (isReadable && (pick(post, key) || edit(post, key, event.shiftKey))) || control(key, event, activate);
  if (isUsed) event.preventDefault();
}

function belongsToFocus(target, key) {
  if (document.querySelector("dialog[open]")) return true;
  if (target.matches("a, button, summary")) return key === "Enter" || key === " ";
  return target.matches("[type=radio], blockquote") && key.startsWith("Arrow");
}

function control(key, event, activate) {
  const found = [...document.querySelectorAll(`[data-key="${CSS.escape(key)}"]`)].find(
    (each) => each.checkVisibility() && !each.disabled && !each.closest("[inert]"),
  );
  if (found) activate(found, event);
  return Boolean(found);
}

/** T, G, I and A put a key on each of their choices, for one press. */
function pick({ element }, key) {
  const open = element.querySelector(".picking");
  if (open) {
    open.classList.remove("picking");
    if (key.length === 1) open.querySelectorAll("input")[PICK_KEYS.indexOf(key)]?.click();
    return true;
  }
  const picker = element.querySelector(`[data-picker="${CSS.escape(key)}"]`);
  picker?.classList.add("picking");
  picker?.querySelectorAll("label").forEach((label, index) => (label.dataset.pick = PICK_KEYS[index] ?? ""));
  return Boolean(picker);
}

function edit({ editor, reading }, key, shift) {
  const right = reading.highlights.isRtl ? -1 : 1;
  const [leftEdge, rightEdge] = right > 0 ? ["start", "end"] : ["end", "start"];
  const go = (steps) => () => (shift ? editor.extend(steps) : editor.move(steps));
  const moves = {
    ArrowRight: go(right),
    ArrowLeft: go(-right),
    PageDown: go(PAGE_WORDS),
    PageUp: go(-PAGE_WORDS),
    End: go(Infinity),
    Home: go(-Infinity),
    ArrowDown: () => editor.step(1),
    ArrowUp: () => editor.step(-1),
    q: () => editor.nudge(leftEdge, -right),
    w: () => editor.nudge(leftEdge, right),
    e: () => editor.nudge(rightEdge, -right),
    r: () => editor.nudge(rightEdge, right),
    Delete: () => editor.remove(),
    Backspace: () => editor.remove(),
    Escape: () => editor.select(),
  };
  const jump = shift && /^[1-9]$/.test(key) && (() => editor.select({ chosen: editor.shown[key - 1] }));
  const move = jump || moves[key];
  if (!move) return false;
  getSelection().removeAllRanges();
  reading.grips = false;
  move();
  if (editor.cursor ?? editor.chosen) reading.reveal();
  return true;
}
