// The address says what is shown. Going back, or drawing again, leaves the reader where they were.

import { byId } from "./dom.js";
import { given } from "./words.js";

/** `memory` holds what a view needs to look the same again, such as how long a list had grown. */
export const route = { params: new URLSearchParams(), memory: {} };

const places = new Map();
let visit = null;
let draw = null;
let isPressed = false;
let isRedrawDue = false;

export function href(wanted = {}) {
  const entries = Object.entries({ project: route.params.get("project"), ...wanted });
  return `#${new URLSearchParams(entries.filter(([, value]) => (value ?? "") !== ""))}`;
}

export const hrefWith = (changes) => href({ ...Object.fromEntries(route.params), ...changes });

/** With `replace`, the address changes in place: no step is added to the browser's history. */
export function go(address, { replace = false } = {}) {
  const place = currentPlace();
  if (!replace) {
    places.set(visit, place);
    visit = Math.random();
    route.memory = {};
  }
  // A page inside a notebook has no address of its own.
  if (!given.embedded) history[replace ? "replaceState" : "pushState"](visit, "", address);
  route.params = new URLSearchParams(address.slice(1));
  draw(replace ? "replace" : "new");
  if (replace && document.activeElement === document.body) restoreFocus(place);
}

/** A click is lost if its element is replaced between the press and the release, so this waits. */
export function redraw() {
  isRedrawDue = isPressed;
  if (isPressed) return;
  const place = currentPlace();
  draw("again");
  restore(place);
}

const linksTo = (address) =>
  [...document.links].filter((link) => link.getAttribute("href") === address);

function currentPlace() {
  const focused = document.activeElement;
  const address = focused.getAttribute("href");
  const panes = [...document.querySelectorAll(".pane")];
  return {
    memory: route.memory,
    top: window.scrollY,
    panes: panes.map((pane) => [pane.id, pane.scrollLeft, pane.scrollTop]),
    focus: { id: focused.id, address, nth: address && linksTo(address).indexOf(focused) },
  };
}

function restoreFocus({ focus }) {
  const element = byId(focus.id || "none") ?? (focus.address && linksTo(focus.address)[focus.nth]);
  if (element) element.focus({ preventScroll: true });
}

function restore(place) {
  restoreFocus(place);
  for (const [id, left, top] of place.panes) byId(id)?.scrollTo(left, top);
  window.scrollTo(0, place.top);
}

function onHistory() {
  places.set(visit, currentPlace());
  visit = history.state ?? Math.random();
  history.replaceState(visit, "");
  const place = places.get(visit);
  Object.assign(route, {
    params: new URLSearchParams(location.hash.slice(1)),
    memory: place?.memory ?? {},
  });
  document.querySelector("dialog")?.close();
  draw(place ? "again" : "new");
  if (place) restore(place);
}

function onClick(event) {
  const link = event.target.closest("a");
  const wantsNewTab = (event.ctrlKey || event.metaKey || event.shiftKey) && !given.embedded;
  if (!link?.getAttribute("href").startsWith("#") || wantsNewTab) return;
  event.preventDefault();
  link.focus({ preventScroll: true });
  go(link.getAttribute("href"));
}

function onRelease() {
  setTimeout(() => {
    isPressed = false;
    if (isRedrawDue) redraw();
  });
}

/** `drawPage(how)` hears whether the address is "new", changed in place ("replace") or old ("again"). */
export function startRouter(drawPage, address) {
  draw = drawPage;
  visit = Math.random();
  history.scrollRestoration = "manual";
  if (!given.embedded) history.replaceState(visit, "");
  window.addEventListener("popstate", onHistory);
  document.addEventListener("click", onClick);
  // An open drop-down list keeps the release to itself.
  document.addEventListener("mousedown", (event) => {
    isPressed = event.button === 0 && !event.target.closest("select");
  });
  for (const name of ["mouseup", "dragend", "keydown"]) document.addEventListener(name, onRelease);
  route.params = new URLSearchParams(address.slice(1));
  draw("new");
}
