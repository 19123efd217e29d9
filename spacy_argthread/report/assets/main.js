// Moving about: addresses, redrawing, and the keyboard.

const TYPING_PAUSE_MS = 120;
const drawn = { digest: false, thread: false };
let digestScroll = 0;
let pendingRefresh;

function viewHref(view) {
  if (view === "digest") return `#list=${state.list ?? ""}`;
  if (state.line) return lineHref(state.line);
  return state.post ? postHref(state.post) : `#thread=${(state.thread?.n ?? 0) + 1}`;
}

function go(address, { replace = false } = {}) {
  // A page inside a notebook has no address of its own.
  if (!data.embedded) history[replace ? "replaceState" : "pushState"](null, "", address);
  route(address);
}

function route(address) {
  const wanted = new URLSearchParams(address.slice(1));
  const post = posts[wanted.get("post") - 1] ?? null;
  if (state.view === "digest") digestScroll = byId("lists")?.scrollTop ?? 0;
  if (post || wanted.has("thread")) {
    const thread = post?.thread ?? threads[wanted.get("thread") - 1] ?? threads[0];
    if (thread !== state.thread) drawn.thread = false;
    Object.assign(state, { view: "thread", thread, post, line: post?.lines[wanted.get("sentence") - 1] ?? null });
  } else {
    const list = Object.hasOwn(LISTS, wanted.get("list")) ? wanted.get("list") : null;
    if (list !== state.list) drawn.digest = false;
    Object.assign(state, { view: "digest", list });
  }
  show();
}

function show() {
  for (const view of VIEWS) {
    byId(view).hidden = view !== state.view;
    byId(`tab-${view}`).setAttribute("aria-selected", view === state.view);
  }
  if (state.view === "thread") {
    if (drawn.thread && state.thread) showSelection(); else drawThread();
  } else if (drawn.digest) {
    byId("lists").scrollTop = digestScroll;
  } else {
    drawDigest();
  }
  drawn[state.view] = true;
}

/** Draws again after a filter has changed. A selection that the filters leave out is dropped. */
function refresh() {
  clearTimeout(pendingRefresh);
  if (state.post && !(postFilter()(state.post) && postMatches(state.post))) state.post = state.line = null;
  drawn.digest = drawn.thread = false;
  drawChips();
  show();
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
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("help").open) return;
  if (event.target.matches("input[type=search], select")) {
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
  go(address);
  if (state.view === "thread") focusSelection();
  else document.querySelector("nav [aria-current]").focus();
});

window.addEventListener("popstate", () => route(location.hash));
document.body.classList.toggle("embedded", data.embedded);
drawFrame();
route(data.embedded ? "#thread=1" : location.hash);
