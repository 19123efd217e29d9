// The blocks of report/outline.py, so that the page says what the Word report says.

import { h } from "./dom.js";
import { report } from "./model.js";
import { postHref, themeHref } from "./parts.js";

/** The words, as a link to their theme if they have one. */
function linked(text, id) {
  const theme = report.themes.get(id);
  return theme ? h("a", { href: themeHref(theme) }, text) : text;
}

const DRAW = {
  heading: ({ text, level, theme }) => h(`h${level + 1}`, { dir: "auto" }, linked(text, theme)),
  paragraph: ({ style, label, text, theme }) =>
    h(
      isBullet({ style }) ? `li.${style}` : `p.${style}`,
      label && [h("b", linked(label, theme)), " "],
      label ? text : linked(text, theme),
    ),
  quote: ({ text, source, post }) =>
    h(
      "figure.quote",
      h("blockquote", { dir: "auto" }, text),
      h("figcaption", h("a", { href: postHref(report.posts[post - 1]) }, source)),
    ),
  table: ({ caption, header, rows }) =>
    h(
      "table.plain",
      h("caption", caption),
      h(
        "thead",
        h(
          "tr",
          header.map((name, i) => h(i ? "th.n" : "th", { scope: "col" }, name)),
        ),
      ),
      h(
        "tbody",
        rows.map(([name, ...cells]) =>
          h(
            "tr",
            h("th", { scope: "row", dir: "auto" }, name),
            cells.map((cell) => h("td.n", cell)),
          ),
        ),
      ),
    ),
};

const isBullet = ({ style }) => style === "bullet" || style === "sub_bullet";

export function drawBlocks(blocks) {
  const elements = [];
  for (const block of blocks.filter(({ kind }) => kind in DRAW)) {
    const element = DRAW[block.kind](block);
    if (!isBullet(block)) elements.push(element);
    else if (elements.at(-1)?.matches("ul")) elements.at(-1).append(element);
    else elements.push(h("ul.bullets", element));
  }
  return elements;
}
