// Building elements. A string always becomes a text node, so users' text is never parsed.

import { t } from "./words.js";

const SVG_TAGS = new Set(["svg", "g", "path", "title"]);

export const byId = (id) => document.getElementById(id);

/** h("a.words", {href, onclick}, ...children). The attributes are optional, and a child that is
    false, null or empty is left out. */
export function h(name, ...children) {
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  const [tag, ...classes] = name.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (tag === "button") element.type = "button";
  for (const [key, value] of Object.entries(attributes)) setAttribute(element, key, value);
  return fill(element, children);
}

function setAttribute(element, key, value) {
  if (value === null || value === undefined) return;
  if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
  else if (key === "style")
    Object.entries(value).forEach((rule) => element.style.setProperty(...rule));
  else if (typeof value === "boolean" && !key.startsWith("aria-"))
    element.toggleAttribute(key, value);
  else element.setAttribute(key, value);
}

export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

export const tag = (text, look = "") => h(`span.tag.${look}`, text);

/** A drop-down list of [value, text] pairs. The values may be of any type. */
export function choice(attributes, options, chosen, choose) {
  const onchange = (event) => choose(options[event.target.selectedIndex][0]);
  return h(
    "select",
    { ...attributes, onchange },
    options.map(([value, text]) => h("option", { selected: value === chosen }, text)),
  );
}

export const field = (label, control) => h("label.field", h("span", label), control);

/** Draws the items in `range`, with buttons that widen it by `step` on either side. */
export function paged(
  items,
  draw,
  { step = 20, tag = "div", range = { start: 0, end: step } } = {},
) {
  const list = h(`${tag}.items`, items.slice(range.start, range.end).map(draw));
  const earlier = h("button.more", { onclick: showEarlier });
  const later = h("button.more", { onclick: showLater });

  function showEarlier() {
    const end = range.start;
    range.start = Math.max(0, end - step);
    const added = items.slice(range.start, end).map(draw);
    list.prepend(...added);
    label(added.at(-1));
  }
  function showLater() {
    const added = items.slice(range.end, range.end + step).map(draw);
    range.end += step;
    list.append(...added);
    label(added[0]);
  }
  function label(next) {
    const sides = [
      [earlier, "show_earlier", range.start],
      [later, "show_more", items.length - range.end],
    ];
    for (const [button, key, n] of sides) {
      button.hidden = n <= 0;
      button.textContent = n > 0 ? t(key, n) : "";
      button.dataset.cut = t("n_left_out", n);
    }
    next?.querySelector("a, [tabindex]")?.focus();
  }
  label();
  return [earlier, list, later];
}

/** A disclosure whose content is drawn when it is first opened. */
export function disclosure(summary, draw) {
  const details = h("details", h("summary", summary));
  details.addEventListener("toggle", () => details.append(h("div", draw())), { once: true });
  return details;
}

/** Shows a modal dialog, which is removed when it closes. */
export function showDialog(title, ...content) {
  const close = () => dialog.close();
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h2", { dir: "auto" }, title),
    content,
    h("button.close", { "aria-label": t("close"), onclick: close }, "×"),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Scrolls `pane` alone, and only if `element` is not wholly in sight. */
export function reveal(element, pane) {
  const box = element.getBoundingClientRect();
  const view = pane.getBoundingClientRect();
  if (box.top < view.top || box.bottom > view.bottom) {
    pane.scrollTop += box.top - view.top - Math.max(16, (view.height - box.height) / 4);
  }
  if (box.left < view.left || box.right > view.right) {
    pane.scrollLeft += box.left - view.left - (view.width - box.width) / 2;
  }
}
