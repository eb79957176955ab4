// Keeps each element that has an id and data-live up to date, by asking for the page again. It stops once none is left.
// Within one, the content of a data-keep element is left to whichever script fills it, and rows with ids keep their nodes.
// Polling, unlike a stream, passes every proxy and can be answered by any replica.

const interval = 2000;
const longestWait = 30000;

export function keepLive() {
  let wait = interval;
  const tick = async () => {
    if (!document.querySelector("[data-live]")) return;
    if (document.hidden) {
      document.addEventListener("visibilitychange", tick, { once: true });
      return;
    }
    const trouble = await refresh();
    const banner = document.getElementById("stale");
    banner.textContent = trouble;
    banner.hidden = !trouble;
    wait = trouble ? Math.min(2 * wait, longestWait) : interval;
    setTimeout(tick, wait);
  };
  setTimeout(tick, wait);
}

// refresh returns why the page is out of date, or "".
async function refresh() {
  const answer = await load(location.href);
  const regions = [...document.querySelectorAll("[data-live]")].map((old) => [old, answer.response?.getElementById(old.id)]);
  if (answer.status !== 200 || regions.some(([, fresh]) => !fresh)) return explain(answer);
  for (const [old, fresh] of regions) morph(old, fresh);
  document.title = answer.response.title;
  document.dispatchEvent(new Event("refreshed"));
  return "";
}

// explain words an answer that is not this page. A proxy may send a page of its own, with any status.
function explain({ status, response, responseURL }) {
  if (status === 200 && new URL(responseURL).pathname !== location.pathname) return "You are signed out, so this page is out of date. Reload it to sign in.";
  const problem = response?.getElementById("problem");
  return problem ? `This page is out of date. ${problem.textContent}` : "The server does not answer, so this page may be out of date. It keeps trying.";
}

// The policy forbids turning strings into markup, so this leaves the parsing to the browser.
function load(url) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("GET", url);
    request.responseType = "document";
    request.timeout = longestWait;
    request.onloadend = () => resolve(request);
    request.send();
  });
}

// morph changes only what differs, so that the focus, a selection and whatever the visitor unfolded all stay.
function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (!old.hasAttribute("data-keep")) morphChildren(old, fresh);
}

function morphChildren(old, fresh) {
  const identity = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? ""}`;
  const spare = Map.groupBy(old.childNodes, identity);
  const wanted = [...fresh.childNodes].map((node) => {
    const match = spare.get(identity(node))?.shift();
    if (match) morph(match, node);
    return match ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  // Moving an element would take the focus from it, so the text between elements makes way instead.
  let next = old.firstChild;
  for (const node of wanted) {
    while (next && next !== node && node.parentNode === old && node.nodeType === Node.ELEMENT_NODE && next.nodeType !== Node.ELEMENT_NODE) {
      next = next.nextSibling;
      next.previousSibling.remove();
    }
    if (node === next) next = next.nextSibling;
    else old.insertBefore(node, next);
  }
}
