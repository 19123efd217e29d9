// The first screen: a new project, or one of those in the folder.

import { byId, fill, h, tag } from "../../report/assets/dom.js";
import { go, href } from "../../report/assets/router.js";
import { given, language, t } from "../../report/assets/words.js";
import { ask } from "./api.js";
import { dropZone, formDialog } from "./forms.js";
import { say, sayProblem, working } from "./status.js";

let isCreating = false;

export function drawHome() {
  const list = h("section.stack", { id: "projects" });
  fill(
    byId("main"),
    h(
      "div.page.home",
      h("header", h("h1", t("welcome")), h("p.lead", t("welcome_about"))),
      dropZone(t("drop_here"), t("drop_about", given.limits), (files) =>
        create("/projects", { files }),
      ),
      h(
        "p.row.sample",
        h("span.note", t("sample_about")),
        h("button", { id: "sample", onclick: () => create("/sample") }, t("open_sample")),
      ),
      list,
    ),
  );
  drawProjects(list).catch(sayProblem);
}

async function create(path, content) {
  if (isCreating) return;
  isCreating = true;
  await working(t("reading"), async () =>
    go(href({ project: (await ask("POST", path, content)).id })),
  );
  isCreating = false;
}

async function drawProjects(list) {
  const { projects, folder } = await ask("GET", "/projects");
  fill(
    list,
    projects.length > 0 && [
      h("h2", t("your_projects")),
      h(
        "ul.card.list",
        projects.map((project) => (project.id ? projectItem(project, list) : brokenItem(project))),
      ),
    ],
    h("p.note", t("kept_in", { folder })),
  );
}

function projectItem({ id, settings: { title }, state, changed }, list) {
  const when = new Date(changed).toLocaleString(language(), {
    dateStyle: "medium",
    timeStyle: "short",
  });
  const remove = () =>
    formDialog({
      title: t("delete_named", { name: title }),
      content: h("p", t("delete_project_about")),
      verb: t("delete"),
      isDangerous: true,
      async submit() {
        await ask("DELETE", `/projects/${encodeURIComponent(id)}`);
        await drawProjects(list);
        say(t("deleted"));
      },
    });
  return h(
    "li",
    h("div", h("a", { href: href({ project: id }), dir: "auto" }, title), h("p.note", when)),
    state !== "ready" && tag(t(`state_${state}`)),
    h(
      "button.quiet",
      { "aria-label": t("delete_named", { name: title }), onclick: remove },
      t("delete"),
    ),
  );
}

const brokenItem = ({ name, code }) => h("li", h("div", name, h("p.note", t(`error_${code}`))));
