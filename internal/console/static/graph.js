// What the dependency graph gains from a script: it starts at the selection, traces a node's edges, zooms, and can be dragged.

const canvas = document.querySelector(".st-canvas");

// A drawing shrinks to the width of its card, if it can still be read then. Otherwise it scrolls.
const legible = 0.72;
const scrolled = 0.85;
const zoomStep = 1.25;

if (canvas) {
  allowZooming();
  showSelection();
  traceEdges();
  allowDragging();
  // The browser leaves a node where it is if any of it shows.
  canvas.addEventListener("focusin", ({ target }) => {
    if (target.matches(".st-node:focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}

function allowZooming() {
  const svg = canvas.querySelector("svg");
  const { width, height } = svg.viewBox.baseVal;
  let scale = 1;
  const zoom = (wanted) => {
    const [x, y] = [canvas.clientWidth / 2, canvas.clientHeight / 2];
    const [left, top, before] = [canvas.scrollLeft, canvas.scrollTop, scale];
    scale = Math.min(Math.max(wanted, 0.1), 2);
    svg.setAttribute("width", Math.floor(width * scale));
    svg.setAttribute("height", Math.floor(height * scale));
    canvas.scrollTo(((left + x) * scale) / before - x, ((top + y) * scale) / before - y);
  };
  const fitted = Math.min(1, canvas.clientWidth / width);
  zoom(fitted >= legible ? fitted : scrolled);
  canvas.scrollTo(0, 0);

  const buttons = document.querySelector(".st-zoom");
  buttons.hidden = false;
  buttons.addEventListener("click", ({ target }) => {
    const fit = Math.min(1, canvas.clientWidth / width, canvas.clientHeight / height);
    const wanted = { in: scale * zoomStep, out: scale / zoomStep, fit }[target.value];
    if (!wanted) return;
    // The card keeps its height, so that the buttons stay under the pointer.
    canvas.style.height = `${canvas.offsetHeight}px`;
    zoom(wanted);
  });
}

// showSelection scrolls the canvas alone, where scrollIntoView would move the page too.
function showSelection() {
  const selected = canvas.querySelector("[aria-current]");
  const node = selected ?? canvas.querySelector(".st-node");
  const [frame, box] = [canvas.getBoundingClientRect(), node.getBoundingClientRect()];
  // It stands left of the middle, since its blast radius lies to the right.
  if (selected) canvas.scrollLeft += box.left - frame.left - (frame.width - box.width) / 3;
  if (selected || box.bottom > frame.bottom) canvas.scrollTop += box.top - frame.top - (frame.height - box.height) / 2;
}

function traceEdges() {
  const trace = (element) => {
    const node = element?.closest(".st-node")?.dataset.node;
    for (const wire of canvas.querySelectorAll(".st-wire")) {
      const traced = wire.dataset.from === node || wire.dataset.to === node;
      wire.classList.toggle("traced", traced);
      // Edges share lanes, so one that is traced must lie on top.
      if (traced) wire.parentNode.append(wire);
    }
  };
  for (const type of ["pointerover", "focusin"]) canvas.addEventListener(type, ({ target }) => trace(target));
  for (const type of ["pointerleave", "focusout"]) canvas.addEventListener(type, () => trace(null));
}

// A finger scrolls the canvas already.
function allowDragging() {
  canvas.addEventListener("pointerdown", ({ pointerId, pointerType, button, target }) => {
    if (pointerType !== "mouse" || button !== 0 || !target.closest("svg") || target.closest("a")) return;
    canvas.setPointerCapture(pointerId);
  });
  canvas.addEventListener("pointermove", ({ pointerId, pointerType, movementX, movementY }) => {
    if (pointerType === "mouse" && canvas.hasPointerCapture(pointerId)) canvas.scrollBy(-movementX, -movementY);
  });
}
