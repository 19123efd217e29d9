// While the server analyses.

import { byId, fill, h } from "../../report/assets/dom.js";
import { t } from "../../report/assets/words.js";
import { ask } from "./api.js";
import { change, projectPath, reload, session } from "./session.js";
import { sayProblem, working } from "./status.js";

const POLL_MS = 700;

export function drawProgress() {
  const cancel = () => working(t("saving"), () => change("DELETE", "/analysis"));
  const view = h(
    "div.page.waiting",
    h(
      "section.card.stack",
      h("h1", t("state_analysing")),
      h("p", { id: "stage", role: "status" }),
      h("progress", { id: "progress", "aria-labelledby": "stage" }),
      h("p.row.note", h("span", { id: "done" }), h("span", { id: "time-left" })),
      h("p.note", t("may_leave")),
      h("p", h("button", { id: "cancel", onclick: cancel }, t("cancel"))),
    ),
  );
  fill(byId("main"), view);
  show(session.project.progress);
  poll(view).catch(sayProblem);
}

async function poll(view) {
  while (view.isConnected) {
    const project = await ask("GET", projectPath());
    if (!view.isConnected) return;
    if (project.state !== "analysing") {
      show({ stage: "opening" });
      return reload();
    }
    show(project.progress);
    await new Promise((done) => setTimeout(done, POLL_MS));
  }
}

function show({ stage, done, total, seconds_left: seconds }) {
  const text = t(`stage_${stage}`);
  if (byId("stage").textContent !== text) byId("stage").textContent = text;
  if (total && done < total) byId("progress").value = done / total;
  else byId("progress").removeAttribute("value");
  byId("done").textContent = total ? t("n_done", { n: done, all: total }) : "";
  byId("time-left").textContent = !seconds
    ? ""
    : seconds < 60
      ? t("under_a_minute")
      : t("minutes_left", Math.round(seconds / 60));
}
