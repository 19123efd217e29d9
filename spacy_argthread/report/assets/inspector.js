// The panel that tells the selected sentence's role, links and relation.

import { byId, fill, h, paged, tag } from "./dom.js";
import { hasLink, isOwn, linkKind, linksTo, textOf, tools } from "./model.js";
import { authorOf, lineLink, origin, originText } from "./parts.js";
import { select, selected } from "./selection.js";
import { hasPhrase, t } from "./words.js";

const originTag = (line, score) => tag(originText(line, score), origin(score));

export function drawInspector() {
  const { line } = selected;
  const panel = byId("inspector");
  panel.hidden = !line;
  if (!line) return;
  const incoming = linksTo(line);
  fill(
    panel,
    h(
      "div.row",
      h("h2", t(`role_${line.role}`)),
      isOwn(line) && [originTag(line, line.score), tools.sentence?.(line)],
    ),
    h("p.words", { dir: "auto" }, textOf(line)),
    line.relation && relationText(...line.relation),
    hasLink(line) &&
      h(
        "section",
        { id: "outgoing" },
        h("h3", t("outgoing")),
        h("ul", linkItem(line, line.target)),
      ),
    incoming.length > 0 &&
      h(
        "section",
        { id: "incoming" },
        h("h3", t("incoming")),
        paged(incoming, (source) => linkItem(source, source), { tag: "ul" }),
      ),
    h("button.close", { "aria-label": t("close"), onclick: () => select(line.post) }, "×"),
  );
}

/** The link that starts at `source`, with the sentence at its far end. */
function linkItem(source, far) {
  const kind = linkKind(source);
  return h(
    "li",
    h(
      "p.row",
      h(`span.kind.${kind}`, t(`link_${kind}`)),
      originTag(source, source.linkScore),
      authorOf(far.post),
    ),
    lineLink(far),
  );
}

function relationText(label, sense) {
  const name = hasPhrase(`relation_${label}`) ? t(`relation_${label}`) : label;
  return h(
    "p.note",
    t("relation", { name: sense && sense !== label ? `${name} (${sense})` : name }),
  );
}
