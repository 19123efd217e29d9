// The findings as one document, in the order of the Word report, beside a table of its contents.

import { drawBlocks } from "./blocks.js";
import { drawBreakdown } from "./breakdown.js";
import { byId, fill, h } from "./dom.js";
import { drawList } from "./lists.js";
import { prose, report, tools } from "./model.js";
import { sidesFigure } from "./parts.js";
import { drawQuestion } from "./question.js";
import { href, route } from "./router.js";
import { t } from "./words.js";

export function drawFindings(how) {
  const { title, subtitle } = prose();
  const sections = allSections();
  const link = ({ id, heading }) =>
    h(
      "li",
      h(
        "a",
        {
          href: href({ section: id, by: route.params.get("by") }),
          dir: "auto",
          "data-section": id,
        },
        heading,
      ),
    );
  const element = ({ id, heading, content }) =>
    h("section", { id: `section-${id}` }, h("h2", { dir: "auto", tabindex: -1 }, heading), content);
  const top = window.scrollY;
  fill(
    byId("main"),
    h(
      "div.findings",
      h("nav.contents", { "aria-label": t("contents") }, h("ul", sections.map(link))),
      h(
        "div.document",
        h("header", h("h1", { dir: "auto" }, title), h("p.note", subtitle)),
        sections.map(element),
      ),
    ),
  );
  const wanted = how === "new" && byId(`section-${route.params.get("section")}`);
  if (wanted) {
    wanted.scrollIntoView();
    wanted.querySelector("h2").focus({ preventScroll: true });
  } else if (how === "replace") {
    window.scrollTo(0, top);
  }
  markContents();
}

function allSections() {
  const sections = prose().sections.map((section) => ({
    id: section.key,
    ...section,
    ...contentOf(section),
  }));
  if (report.findings.breakdowns.length) {
    const place = sections.findLastIndex(({ key }) => key === "question") + 1;
    sections.splice(place, 0, { id: "by", heading: t("compare_groups"), content: drawBreakdown() });
  }
  return sections;
}

function contentOf({ key, question: text, blocks }) {
  const { proposal, questions, lists } = report.findings;
  if (key === "question") {
    const n = questions.findIndex((question) => question.text === text);
    return { id: `question-${n + 1}`, content: drawQuestion(questions[n], prose().turnout[n]) };
  }
  if (key in lists) return { content: drawList(key) };
  const start = blocks.findIndex(({ style }) => style === "proposal");
  if (start < 0) return { content: drawBlocks(blocks) };
  const sides = h(
    "div.card.headline",
    drawBlocks([blocks[start]]),
    sidesFigure(proposal),
    drawBlocks([blocks[start + 1]]),
    tools.sides?.(),
  );
  return {
    content: [drawBlocks(blocks.slice(0, start)), sides, drawBlocks(blocks.slice(start + 2))],
  };
}

function markContents() {
  const links = [...document.querySelectorAll(".contents a")];
  const isReached = (link) =>
    byId(`section-${link.dataset.section}`).getBoundingClientRect().top < innerHeight / 3;
  const current = links.findLast(isReached) ?? links[0];
  for (const link of links) link.setAttribute("aria-current", link === current);
}

window.addEventListener("scroll", markContents, { passive: true });
