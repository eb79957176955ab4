// Runs the SQL editor's queries without leaving the page, so that the text keeps its caret and its undo history.
// Tab is left alone: it must go on leading out of the editor.

const form = document.getElementById("editor");
const editor = document.getElementById("sql");
const progress = document.getElementById("progress");
const outcome = () => document.getElementById("outcome");

let running;

document.getElementById("shortcut").hidden = false;
pointAtMistake();

editor.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  if (!event.repeat) form.requestSubmit();
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  run();
});

document.getElementById("examples").addEventListener("submit", (event) => {
  event.preventDefault();
  editor.focus();
  editor.select();
  // Unlike setting the value, this can be undone.
  if (!document.execCommand("insertText", false, event.submitter.value)) editor.value = event.submitter.value;
  run();
});

// Following the link would only lose the result. Plain HTTP has no clipboard, and there the link stays a link.
document.addEventListener("click", (event) => {
  if (event.target.id !== "share" || !navigator.clipboard || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  navigator.clipboard.writeText(event.target.href).then(
    () => (progress.textContent = event.target.textContent = "Link copied"),
    () => location.assign(event.target.href),
  );
});

function run() {
  // The server stops a query whose request has gone.
  running?.abort();
  const sql = editor.value;
  // The policy forbids turning strings into markup, so this leaves the parsing to the browser.
  const request = (running = new XMLHttpRequest());
  request.open("POST", form.action);
  request.responseType = "document";
  request.onload = request.onerror = () => show(request.response, sql);
  request.send(new URLSearchParams(new FormData(form)));
  progress.textContent = "Running…";
  outcome().ariaBusy = "true";
}

function show(page, sql) {
  const fresh = page?.getElementById("outcome");
  if (fresh) {
    outcome().replaceWith(fresh);
    history.replaceState(null, "", fresh.dataset.address ?? form.action);
  } else {
    outcome().replaceChildren(page?.getElementById("problem") ?? unanswered());
    outcome().ariaBusy = null;
  }
  progress.textContent = document.getElementById("count")?.textContent ?? "";
  editor.ariaInvalid = fresh?.querySelector("#problem") ? "true" : null;
  if (editor.value === sql) pointAtMistake();
}

function unanswered() {
  return Object.assign(document.createElement("p"), {
    id: "problem",
    className: "callout bad",
    role: "alert",
    textContent: "The server did not answer, or you are signed out. Copy your query, and reload the page.",
  });
}

// pointAtMistake puts the caret where the server found fault. The server counts characters, and a textarea UTF-16 units.
function pointAtMistake() {
  const { line, column } = document.getElementById("mistake")?.dataset ?? {};
  if (!line) return;
  const lines = editor.value.split("\n").slice(0, Number(line));
  lines.push([...lines.pop()].slice(0, column - 1).join(""));
  const offset = lines.join("\n").length;
  // A textarea scrolls to its caret as it gains the focus.
  editor.blur();
  editor.setSelectionRange(offset, offset);
  editor.focus();
}
