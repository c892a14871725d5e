const secret = document.getElementById("secret");
const button = document.getElementById("copy");

// Over plain HTTP there is no clipboard, and a secret that only seems copied would be lost.
button.hidden = !navigator.clipboard;
secret.addEventListener("focus", () => secret.select());
button.addEventListener("click", async () => {
  await navigator.clipboard.writeText(secret.value);
  button.textContent = button.dataset.done;
});
