// The table of how each column was read.

import { choice, h } from "../../report/assets/dom.js";
import { t } from "../../report/assets/words.js";

const KINDS = [
  "text",
  "side",
  "category",
  "id",
  "author",
  "contact",
  "time",
  "thread",
  "parent",
  "title",
  "other",
  "ignore",
];

/** Questions and sides come first, by how they were detected, so that no row moves when it is changed. */
export function columnTable(columns, setKind) {
  const rank = ({ found }) => ({ text: 0, side: 1 })[found] ?? 2;
  const row = (column) =>
    h(
      `tr.kind-${column.kind}`,
      h(
        "th",
        { scope: "row" },
        h("bdi", column.label),
        h(
          "p.values",
          column.values.map((value) => h("bdi", value)),
        ),
      ),
      h(
        "td",
        choice(
          {
            id: `kind-${columns.indexOf(column)}`,
            "aria-label": `${t("read_as")}: ${column.label}`,
          },
          KINDS.map((kind) => [kind, t(`kind_${kind}`)]),
          column.kind,
          (kind) => setKind(column, kind),
        ),
        h("small", t("n_filled", column.filled)),
      ),
    );
  return h(
    "table.columns-read",
    h(
      "thead",
      h("tr", h("th", { scope: "col" }, t("column")), h("th", { scope: "col" }, t("read_as"))),
    ),
    h("tbody", columns.toSorted((a, b) => rank(a) - rank(b)).map(row)),
  );
}
