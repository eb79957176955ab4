// What the dependency graph gains from a script: it starts at the selection, traces a node's edges, and can be dragged.

const canvas = document.querySelector(".st-canvas");
if (canvas) {
  showSelection();
  traceEdges();
  allowDragging();
}

// showSelection scrolls the canvas alone, where scrollIntoView would move the page too.
function showSelection() {
  const selected = canvas.querySelector("[aria-current]");
  const node = selected ?? canvas.querySelector(".st-node");
  const [frame, box] = [canvas.getBoundingClientRect(), node.getBoundingClientRect()];
  // It stands left of the middle, since its blast radius lies to the right.
  if (selected) canvas.scrollLeft += box.left - frame.left - (frame.width - box.width) / 4;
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
