// Shows the output of each unfolded step of a run. A step may print 64 MiB, so only a few windows of it are ever in the
// page: its tail, which follows the output as it grows, or whatever the reader has gone back to.

// The most that a step keeps. The server's windows are a quarter of this.
const mostBytes = 128 << 10;
const mostLines = 2000;
// How many steps that were unfolded while they ran stay so once they have succeeded.
const mostLingering = 3;
// How long a window may take to come, and how long after a failure it is asked for again.
const patience = 30000;
const retryAfter = 3000;

class SignedOut extends Error {}

const explain = (error) => (error instanceof SignedOut ? "You are signed out. Reload the page to sign in." : "The output cannot be loaded just now.");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const number = (n) => n.toLocaleString("en");

class Log {
  // Each has a window's from and to, its lines and its node. They follow one another without a gap.
  #pieces = [];
  #following = true;
  #size = 0;
  #busy = false;
  #trouble = "";
  #retry;
  #text = element("pre", { className: "code run-text", tabIndex: 0, role: "region" });
  #note = element("span", { className: "muted" });
  #back = [this.#button("Start", () => this.#jump({ from: 0 })), this.#button("Earlier", () => this.#earlier())];
  #on = [this.#button("Later", () => this.#later()), this.#button("End", () => this.#jump({}))];
  #bar = element("div", { className: "actions", hidden: true }, this.#note, ...this.#back, ...this.#on);

  constructor(host) {
    this.host = host;
    this.#text.ariaLabel = `Output of ${host.dataset.name}`;
    this.#text.addEventListener("scroll", () => {
      // Coming back to the bottom resumes following, unless that would skip something.
      this.#following = this.#atBottom() && (this.#following || this.#size - this.#to() < mostBytes / 4);
      this.update();
    });
    host.replaceChildren(this.#text, this.#bar);
  }

  // update catches up with the size that the page has last heard of.
  update() {
    this.#size = Math.max(this.#size, Number(this.host.dataset.size));
    const behind = this.#size - this.#to();
    if (this.#following && behind > 0) this.#run(() => (this.#pieces.length && behind < mostBytes / 4 ? this.#later() : this.#jump({})));
    this.#describe();
  }

  #from() { return this.#pieces[0]?.from ?? 0; }
  #to() { return this.#pieces.at(-1)?.to ?? 0; }
  #atBottom() { return this.#text.scrollHeight - this.#text.scrollTop - this.#text.clientHeight < 8; }

  // A button that is of no use now is not disabled, which would take the focus from it.
  #button(name, act) {
    const button = element("button", { className: "small", type: "button" }, name);
    button.addEventListener("click", async () => {
      if (button.ariaDisabled === "true") return;
      this.#following = name === "End";
      while (this.#busy) await this.#busy;
      this.#run(act);
    });
    return button;
  }

  #run(act) {
    this.#busy ||= act().then(() => "", explain).then((trouble) => {
      this.#trouble = trouble;
      this.#busy = false;
      if (trouble) this.#tryLater();
      else this.update();
    });
  }

  // The page of a run that has ended no longer refreshes, so nothing else would ask again.
  #tryLater() {
    this.#describe();
    clearTimeout(this.#retry);
    this.#retry = setTimeout(() => this.#text.isConnected && this.update(), retryAfter);
  }

  async #fetch(query) {
    const answer = await fetch(`${this.host.dataset.source}?${new URLSearchParams(query)}`, { signal: AbortSignal.timeout(patience) });
    if (answer.redirected) throw new SignedOut();
    const { from, to, size, text } = await answer.json();
    this.#size = Math.max(this.#size, size);
    return { from, to, lines: text.split("\n").length - 1, node: element("span", { className: "run-piece" }, text) };
  }

  async #jump(query) {
    const piece = await this.#fetch(query);
    this.#pieces = [piece];
    this.#text.replaceChildren(piece.node);
    this.#text.scrollTop = "from" in query ? 0 : this.#text.scrollHeight;
  }

  async #earlier() {
    const piece = await this.#fetch({ before: this.#from() });
    this.#pieces.unshift(piece);
    this.#text.prepend(piece.node);
    while (this.#tooMuch()) this.#pieces.pop().node.remove();
    // The end of what is new comes into view, above the line that was first.
    this.#text.scrollTop = piece.node.offsetHeight - this.#text.clientHeight / 2;
  }

  async #later() {
    const wasFollowing = this.#following;
    const piece = await this.#fetch({ from: this.#to() });
    // The reader has scrolled up meanwhile.
    if (wasFollowing && !this.#following) return;
    this.#pieces.push(piece);
    this.#text.append(piece.node);
    while (this.#tooMuch()) this.#pieces.shift().node.remove();
    this.#text.scrollTop = this.#text.scrollHeight - (this.#following ? 0 : piece.node.offsetHeight + this.#text.clientHeight / 2);
  }

  #tooMuch() {
    const lines = this.#pieces.reduce((sum, piece) => sum + piece.lines, 0);
    return this.#pieces.length > 1 && (this.#to() - this.#from() > mostBytes || lines > mostLines);
  }

  #describe() {
    const earlier = this.#from() > 0;
    const later = this.#to() < this.#size && !this.#following;
    for (const button of this.#back) button.ariaDisabled = String(!earlier);
    for (const button of this.#on) button.ariaDisabled = String(!later);
    this.#note.textContent = this.#trouble || (this.#size ? `Bytes ${number(this.#from())} to ${number(this.#to())} of ${number(this.#size)}` : "No output.");
    this.#bar.hidden = !(earlier || later || this.#trouble || !this.#size || this.#bar.contains(document.activeElement));
    for (const button of [...this.#back, ...this.#on]) button.hidden = !this.#pieces.length;
  }
}

const logs = new WeakMap();

// showLogs keeps text only where it can be seen.
function showLogs() {
  for (const host of document.querySelectorAll(".run-log")) {
    if (host.closest("details:not([open])")) {
      if (logs.delete(host)) host.replaceChildren();
      continue;
    }
    if (!logs.has(host)) logs.set(host, new Log(host));
    logs.get(host).update();
  }
}

// What the reader has touched is theirs to fold and unfold.
const touched = new WeakSet();
const unfolded = new WeakSet();

// unfold opens what has come to matter since the page was loaded, and folds the steps that ran longest ago.
function unfold() {
  for (const details of document.querySelectorAll("[data-unfold]")) {
    if (!unfolded.has(details) && !touched.has(details)) details.open = true;
    unfolded.add(details);
  }
  const done = [...document.querySelectorAll(".run-step[open]:not([data-unfold])")].filter((step) => unfolded.has(step) && !touched.has(step));
  for (const step of done.slice(0, -mostLingering)) step.open = false;
}

for (const type of ["pointerdown", "keydown", "wheel"]) {
  document.addEventListener(type, ({ target }) => touched.add(target.closest?.("details") ?? document), { passive: true });
}
document.addEventListener("toggle", showLogs, true);
document.addEventListener("refreshed", () => {
  unfold();
  showLogs();
});
unfold();
showLogs();
