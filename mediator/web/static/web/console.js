// Ctrl+Enter runs the statements. The console works without this.
const box = document.getElementById("statement");
box.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form.requestSubmit();
});
document.getElementById("shortcut").hidden = false;
