const phrases = document.getElementById("phrases");

export function say(name) {
  return phrases.querySelector(`[data-phrase="${name}"]`).textContent;
}
