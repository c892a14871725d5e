// The dialogs in which someone writes a line about the post on screen.

let writing; // the post, and what to do with the finished note

export function isWriting() {
  return Boolean(document.querySelector(".noting[open]"));
}

export function askForNote(id, post, onSend) {
  const dialog = document.getElementById(id);
  writing = { post, onSend };
  dialog.querySelector("textarea").value = post.notes[id] ?? "";
  dialog.showModal();
}

export function followNotes(desk) {
  for (const dialog of document.querySelectorAll(".noting")) {
    const note = dialog.querySelector("textarea");
    dialog.addEventListener("close", () => desk.draw());
    note.addEventListener("input", () => (writing.post.notes[dialog.id] = note.value));
    note.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      event.stopPropagation();
      note.form.querySelector(".primary").click();
    });
    note.form.addEventListener("submit", ({ submitter }) => {
      dialog.close();
      if (submitter.value === "send" && writing.post === desk.post) writing.onSend(note.value);
    });
  }
}
