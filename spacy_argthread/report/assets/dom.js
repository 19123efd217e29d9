// Building elements. A string always becomes a text node, so users' text is never parsed.

const SVG_TAGS = new Set(["svg", "g", "path", "title"]);
const byId = (id) => document.getElementById(id);

/** h("a.quote", {href, onclick}, ...children). Children that are false or null are skipped. */
function h(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (value === null || value === undefined) continue;
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key === "style") for (const rule of Object.entries(value)) element.style.setProperty(...rule);
    else element.setAttribute(key, value);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const number = (n) => n.toLocaleString("en-US");
const percent = (share) => `${Math.round(share * 100)}%`;

/** A phrase in the page's language. One that is stored as a pair has a singular and a plural. */
function t(key, values = {}) {
  if (typeof values === "number") values = { n: values };
  let template = data.words[state.lang][key];
  if (Array.isArray(template)) template = template[values.n === 1 ? 0 : 1];
  return template.replace(/\{(\w+)\}/g, (_, name) => (
    typeof values[name] === "number" ? number(values[name]) : values[name]
  ));
}

/** A text with the words of the search marked. */
function marked(text) {
  if (!state.pattern) return text;
  return text.split(state.pattern).map((piece, i) => (i % 2 ? h("mark", null, piece) : piece));
}

/** A bare number beside a quotation would pass for a count. */
const authorOf = ({ author }) => h("bdi.author", null,
  /^\d+$/.test(author) ? t("post_id", { id: author }) : author ?? t("anonymous"));

const postHref = (post) => `#post=${post.n + 1}`;
const lineHref = (line) => `${postHref(line.post)}&sentence=${line.n - line.post.lines[0].n + 1}`;

/** A sentence, word for word, as a link to its place in its post. */
function quote(line, text = textOf(line)) {
  return h("a.quote", { href: lineHref(line), dir: "auto" }, marked(text));
}

/** Draws `first` items from position `from`, with buttons that draw `step` more on either side.
    A list that is drawn again with the same `memory` object is as long as it had become. */
function paged(items, draw, { first = 20, step = first, from = 0, tag = "div", memory = {} } = {}) {
  let [start, end] = [from, Math.min(items.length, Math.max(from + first, memory.end ?? 0))];
  const list = h(`${tag}.items`, null, items.slice(start, end).map(draw));
  const earlier = h("button.more.earlier", { onclick: () => extend(-step) });
  const later = h("button.more.later", { onclick: () => extend(step) });

  function extend(by) {
    const added = by < 0 ? items.slice(Math.max(0, start + by), start) : items.slice(end, end + by);
    const elements = added.map(draw);
    if (by < 0) start -= added.length; else end += added.length;
    memory.end = end;
    list[by < 0 ? "prepend" : "append"](...elements);
    label();
    elements.at(by < 0 ? -1 : 0).querySelector("a, [tabindex]")?.focus();
  }
  function label() {
    earlier.hidden = start === 0;
    later.hidden = end === items.length;
    earlier.textContent = t("show_earlier", start);
    later.textContent = t("show_more", items.length - end);
    earlier.dataset.cut = t("n_left_out", start);
    later.dataset.cut = t("n_left_out", items.length - end);
  }
  label();
  return [start > 0 && earlier, list, end < items.length && later];
}

/** A disclosure whose content is drawn when it is first opened. */
function disclosure(summary, draw) {
  const details = h("details", null, h("summary", null, summary));
  details.addEventListener("toggle", () => details.append(h("div", null, draw())), { once: true });
  return details;
}

/** Scrolls `pane` alone, and only if `element` is not wholly in sight. */
function reveal(element, pane) {
  const [box, view] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (box.top < view.top || box.bottom > view.bottom) {
    pane.scrollTop += box.top - view.top - Math.max(16, (view.height - box.height) / 3);
  }
  if (box.left < view.left || box.right > view.right) {
    pane.scrollLeft += box.left - view.left - (view.width - box.width) / 2;
  }
}
