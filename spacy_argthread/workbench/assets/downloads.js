// The files to take away. Each is made from the project as it stands.

import { byId, choice, disclosure, field, fill, h } from "../../report/assets/dom.js";
import { prose, report } from "../../report/assets/model.js";
import { language, t } from "../../report/assets/words.js";
import { send } from "./api.js";
import { offer } from "./files.js";
import { projectPath, session } from "./session.js";
import { working } from "./status.js";

const MAX_STEM = 80;
const KEPT_MS = 60_000;

let by = null;

export function drawDownloads() {
  const columns = report.findings.breakdowns.map(({ column }) => column);
  if (!columns.includes(by)) by = null;
  const stem =
    [
      ...prose()
        .title.replace(/[^\p{L}\p{N}]+/gu, " ")
        .trim(),
    ]
      .slice(0, MAX_STEM)
      .join("") || "report";
  const card = (format, name, ...rest) =>
    offer(
      `file_${format}`,
      h(
        `button.${format === "docx" ? "main" : ""}`,
        {
          id: `download-${format}`,
          "aria-label": `${t("download")}: ${t(`file_${format}`)}`,
          onclick: () => download(format, name),
        },
        t("download"),
      ),
      rest,
    );
  const groups = [[null, t("no_breakdown")], ...columns.map((column) => [column, column])];
  fill(
    byId("main"),
    h(
      "div.page",
      h("header", h("h1", t("tab_download")), h("p.lead", t("download_about"))),
      card(
        "docx",
        `${stem}.docx`,
        columns.length > 0 &&
          field(
            t("breakdown"),
            choice({ id: "breakdown" }, groups, by, (column) => (by = column)),
          ),
      ),
      card("xlsx", `${stem}.xlsx`),
      card("html", `${stem}.html`),
      card(
        "corrections",
        "corrections.json",
        disclosure(t("show_command"), () =>
          h("pre", { id: "command", tabindex: 0 }, session.command),
        ),
      ),
    ),
  );
}

/** The browser may still ask where to keep the file, or be told not to, so nothing says "saved". */
function download(format, name) {
  const query = [["lang", language()], ...(by ? [["by", by]] : [])];
  return working(t("preparing"), async () => {
    const response = await send("GET", projectPath(`/downloads/${format}`), { query });
    const address = URL.createObjectURL(await response.blob());
    h("a", { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), KEPT_MS);
  });
}
