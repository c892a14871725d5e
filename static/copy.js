const secret = document.getElementById("secret");
const button = document.getElementById("copy");

secret.addEventListener("focus", () => secret.select());
button.addEventListener("click", async () => {
  await navigator.clipboard.writeText(secret.value);
  button.textContent = button.dataset.done;
});
