// The workbench: the report's views with controls to correct them, and the screens round them.

import { byId, fill, h } from "../../report/assets/dom.js";
import { VIEWS, drawPage } from "../../report/assets/frame.js";
import { report, tools } from "../../report/assets/model.js";
import { href, route, startRouter } from "../../report/assets/router.js";
import { language, setLanguage, t } from "../../report/assets/words.js";
import { drawCheck } from "./check.js";
import { correctButton } from "./coding.js";
import { drawDownloads } from "./downloads.js";
import { drawFiles } from "./files.js";
import { drawHome } from "./home.js";
import { drawProgress } from "./progress.js";
import { sentenceButton } from "./sentence.js";
import { followAddress, saveOrSay, session } from "./session.js";
import { drawSetup } from "./setup.js";
import { addThemeButton, quoteButton, themeTools } from "./themes.js";

const ALL_VIEWS = { ...VIEWS, check: drawCheck, files: drawFiles, download: drawDownloads };

Object.assign(tools, {
  theme: themeTools,
  question: addThemeButton,
  sentence: sentenceButton,
  comment: (post, theme) => h("span.tools", theme && quoteButton(post, theme), correctButton(post)),
  sides: () =>
    report.findings.proposal.source === "model" &&
    h("p.tools", h("a.button", { href: href({ view: "check" }) }, t("check_comments"))),
});

function historyButton(direction) {
  const action = session.project[direction];
  const label = action ? `${t(direction)}: ${t(`action_${action}`)}` : t(direction);
  return h(
    "button.quiet",
    {
      id: direction,
      title: label,
      "aria-label": label,
      disabled: !action,
      onclick: () => saveOrSay(direction),
    },
    t(direction),
  );
}

function screen() {
  const { id, project, problem } = session;
  if (!id) return { title: t("workbench"), draw: drawHome };
  const home = h("a.home", { id: "home", href: href({ project: null }) }, t("projects"));
  const title = project?.settings.title ?? "";
  if (problem || !project) {
    const notice = problem
      ? h("p.warning", { role: "alert" }, problem.message)
      : h("p.note", t("stage_opening"));
    return { home, title, draw: () => fill(byId("main"), h("div.page", notice)) };
  }
  if (project.state === "analysing") return { home, title, draw: drawProgress };
  if (project.state === "setup" || route.params.get("view") === "settings")
    return { home, title, draw: drawSetup };
  return { home, title, views: ALL_VIEWS, actions: ["undo", "redo"].map(historyButton) };
}

function draw(how) {
  followAddress();
  drawPage(screen(), how);
  localStorage.setItem("language", language());
}

for (const code of [localStorage.getItem("language"), ...navigator.languages]
  .filter(Boolean)
  .reverse()) {
  setLanguage(code.split("-")[0]);
}
startRouter(draw, location.hash);
