// The panel under the thread that tells the selected sentence's role, links and relation.

function drawInspector() {
  const { line } = state;
  const panel = byId("inspector");
  panel.classList.toggle("open", Boolean(line));
  if (!line) {
    fill(panel, h("p.hint", null, t("select_hint")));
    return;
  }
  const { post } = line;
  const incoming = linksTo(line);
  const nHidden = line.sources.length - incoming.length + (Boolean(line.target) && !hasLink(line));
  const isLabelled = isOwn(line);
  const isEditable = isLabelled && state.isCorrecting;
  fill(panel,
    h("section", null,
      h("h3", null, t(`role_${line.role}`), isLabelled && originTag(line, line.score), authorOf(post)),
      isEditable && roleEditor(line),
      h("p.sentence", { dir: "auto" }, textOf(line)),
      line.relation && relationText(...line.relation),
      post.fields.length > 0 && h("p.fields", null,
        post.fields.map((n) => h("bdi", null, data.fields[n].join(": "))))),
    h("section", { id: "outgoing" },
      h("h3", null, t("outgoing")),
      isEditable && linkEditor(line),
      hasLink(line) ? h("ul.items", null, linkItem(line, line.target)) : h("p.hint", null, t("no_link")),
      nHidden > 0 && h("p.hint", null, t("n_links_hidden", nHidden))),
    h("section", { id: "incoming" },
      h("h3", null, t("incoming")),
      incoming.length
        ? paged(incoming, (source) => linkItem(source, source), { tag: "ul" })
        : h("p.hint", null, t("no_link"))),
    h("button.plain.close", { "aria-label": t("close"), onclick: () => select(null) }, "×"));
}

/** The link that starts at `source`, with the sentence at its far end. */
function linkItem(source, far) {
  const kind = linkKind(source);
  return h("li", null,
    h("p.byline", null,
      h(`span.kind.${kind}`, null, t(`link_${kind}`)), originTag(source, source.linkScore), authorOf(far.post)),
    quote(far));
}

function relationText(label, sense, score) {
  const known = Object.hasOwn(data.words[state.lang], `relation_${label}`);
  const name = known ? t(`relation_${label}`) : label;
  return h("p.relation", null,
    t("relation", { name: sense && sense !== label ? `${name} (${sense})` : name }),
    originTag({}, score));
}
