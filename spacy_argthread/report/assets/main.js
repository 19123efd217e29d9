// Moving about: addresses, redrawing, and the keyboard.

const TYPING_PAUSE_MS = 120;
const drawn = { digest: false, thread: false };
// For each address of the digest, where the reader was on leaving it
const places = new Map();
let pendingRefresh;

function viewHref(view) {
  if (view === "digest") return digestHref();
  if (state.line) return lineHref(state.line);
  return state.post ? postHref(state.post) : `#thread=${(state.thread?.n ?? 0) + 1}`;
}

function go(address, { replace = false } = {}) {
  // A page inside a notebook has no address of its own.
  if (!data.embedded) history[replace ? "replaceState" : "pushState"](null, "", address);
  route(address);
}

function rememberPlace() {
  const links = [...byId("digest").querySelectorAll("a")];
  const link = document.activeElement.closest("#digest a");
  const twins = links.filter((other) => other.href === link?.href);
  places.set(digestHref(), { top: byId("lists").scrollTop, y: window.scrollY, href: link?.href, nth: twins.indexOf(link) });
}

function returnToPlace() {
  const place = places.get(digestHref());
  if (!place || state.view !== "digest") return;
  [...byId("digest").querySelectorAll("a")].filter((link) => link.href === place.href)[place.nth]?.focus({ preventScroll: true });
  byId("lists").scrollTop = place.top;
  window.scrollTo(0, place.y);
}

function route(address) {
  const wanted = new URLSearchParams(address.slice(1));
  const post = posts[wanted.get("post") - 1] ?? null;
  const [wasInThread, left] = [state.view === "thread", digestHref()];
  if (!wasInThread && drawn.digest) rememberPlace();
  if (post || wanted.has("thread")) {
    const thread = post?.thread ?? threads[wanted.get("thread") - 1] ?? threads[0];
    if (thread !== state.thread) drawn.thread = false;
    Object.assign(state, { view: "thread", thread, post, line: post?.lines[wanted.get("sentence") - 1] ?? null });
  } else {
    const list = Object.hasOwn(LISTS, wanted.get("list")) ? wanted.get("list") : null;
    const theme = everyTheme[wanted.get("theme") - 1] ?? null;
    if (list !== state.list || theme !== state.theme) drawn.digest = false;
    if (theme !== state.theme) Object.assign(state, { post: null, line: null });
    drawn.thread &&= theme === state.theme;
    Object.assign(state, { view: "digest", list, theme });
    drawChips();
  }
  const isBack = wasInThread && digestHref() === left;
  show();
  if (isBack) returnToPlace();
}

function show() {
  for (const view of VIEWS) {
    byId(view).hidden = view !== state.view;
    byId(`tab-${view}`).setAttribute("aria-selected", view === state.view);
  }
  if (state.view === "thread") {
    if (drawn.thread && state.thread) showSelection(); else drawThread();
  } else if (!drawn.digest) {
    drawDigest();
  }
  drawn[state.view] = true;
}

/** Draws again after a filter has changed. A selection that the filters leave out is dropped. */
function refresh() {
  clearTimeout(pendingRefresh);
  if (state.post && !(postFilter()(state.post) && postMatches(state.post))) state.post = state.line = null;
  drawn.digest = drawn.thread = false;
  places.clear();
  drawChips();
  show();
}

/** Draws again after a correction, and leaves the reader where they are. */
function redrawInPlace() {
  const y = window.scrollY;
  if (state.view === "digest") {
    const top = byId("lists").scrollTop;
    drawDigest();
    byId("lists").scrollTop = top;
  } else if (state.thread) {
    for (const element of byId("posts").querySelectorAll(".post")) element.replaceWith(postElement(posts[element.dataset.post]));
    drawMap(shownPosts);
    showSelection();
  }
  for (const view of VIEWS) drawn[view] = view === state.view;
  window.scrollTo(0, y);
  drawChips();
  drawCorrectionBar();
  if (byId("editor").open) drawEditor();
}

function refreshSoon() {
  clearTimeout(pendingRefresh);
  pendingRefresh = setTimeout(refresh, TYPING_PAUSE_MS);
}

function setLanguage(lang) {
  state.lang = lang;
  drawFrame();
  refresh();
  byId("language").focus();
}

function stepCard(by) {
  const cards = [...document.querySelectorAll("#lists .card")];
  const next = cards[Math.max(0, cards.indexOf(document.activeElement.closest(".card")) + by)];
  if (!next) return;
  next.querySelector("a").focus({ preventScroll: true });
  reveal(next, byId("lists"));
}

const step = (by) => (state.view === "digest" ? stepCard(by) : stepSelection(by));

const KEYS = {
  "/": () => byId("search").focus(),
  "?": showHelp,
  1: () => go(viewHref("digest")),
  2: () => go(viewHref("thread")),
  j: () => step(1),
  k: () => step(-1),
  f() {
    if (state.view !== "thread" || !state.line || !hasLink(state.line)) return;
    go(lineHref(state.line.target));
    focusSelection();
  },
  Escape() { if (state.view === "thread" && state.post) select(null); },
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.target.matches("input[type=search], input[type=text], select")) {
    if (event.key === "Enter" && event.target.id === "search") event.target.blur();
  } else if (Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    KEYS[event.key]();
  }
});

document.addEventListener("click", (event) => {
  const address = event.target.closest("a")?.getAttribute("href");
  const wantsNewTab = (event.ctrlKey || event.metaKey || event.shiftKey) && !data.embedded;
  if (!address?.startsWith("#") || wantsNewTab) return;
  event.preventDefault();
  event.target.closest("a").focus({ preventScroll: true });
  go(address);
  if (state.view === "thread") focusSelection();
  else document.querySelector("nav [aria-current]").focus();
});

history.scrollRestoration = "manual";
window.addEventListener("popstate", () => {
  route(location.hash);
  returnToPlace();
});
document.body.classList.toggle("embedded", data.embedded);
gatherClaims();
drawFrame();
route(data.embedded ? "#thread=1" : location.hash);
