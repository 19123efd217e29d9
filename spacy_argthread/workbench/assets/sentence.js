// Correcting a sentence's role and its link.

import { choice, field, fill, h } from "../../report/assets/dom.js";
import { isOwn, textOf } from "../../report/assets/model.js";
import { t } from "../../report/assets/words.js";
import { formDialog } from "./forms.js";
import { save } from "./session.js";

const ROLES = ["claim", "premise", "none"];
const STANCES = { support: "link_support", attack: "link_attack", neither: "link_link" };
const MAX_ANCESTORS = 30;
const MAX_OPTION = 120;

/** A premise points within its post, and a claim to a post above: the nearest ones, or the first. */
function possibleTargets(line, role) {
  if (role === "premise")
    return line.post.lines.filter((own) => own !== line && ["claim", "premise"].includes(own.role));
  const above = [];
  for (let post = line.post.parent; post && role === "claim"; post = post.parent) above.push(post);
  return above
    .filter((post, n) => n < MAX_ANCESTORS || !post.parent)
    .flatMap((post) => post.lines.filter(isOwn));
}

function shortened(line) {
  const letters = [...textOf(line)];
  return letters.slice(0, MAX_OPTION).join("") + (letters.length > MAX_OPTION ? "…" : "");
}

function correct(line) {
  const wanted = { role: line.role, target: line.target, stance: line.label ?? "neither" };
  const linkFields = h("div.stack");
  function drawLinkFields() {
    const targets = possibleTargets(line, wanted.role);
    if (!targets.includes(wanted.target)) wanted.target = undefined;
    const options = [
      [undefined, t("no_link")],
      ...targets.map((target) => [target, shortened(target)]),
    ];
    const stances = Object.entries(STANCES).map(([stance, key]) => [stance, t(key)]);
    fill(
      linkFields,
      targets.length > 0 && [
        field(
          t("outgoing"),
          choice(
            { id: "edit-target" },
            options,
            wanted.target,
            (target) => (wanted.target = target),
          ),
        ),
        field(
          t("side"),
          choice(
            { id: "edit-stance" },
            stances,
            wanted.stance,
            (stance) => (wanted.stance = stance),
          ),
        ),
      ],
    );
  }
  function setRole(role) {
    wanted.role = role;
    drawLinkFields();
  }
  function submit() {
    const { role, target, stance } = wanted;
    const link = target ? { number: target.post.number, sentence: target.place, stance } : null;
    return save("correct_sentence", { number: line.post.number, sentence: line.place, role, link });
  }
  drawLinkFields();
  formDialog({
    title: t("correct_sentence"),
    content: [
      h("p.text.said", { dir: "auto" }, textOf(line)),
      field(
        t("role"),
        choice(
          { id: "edit-role" },
          ROLES.map((role) => [role, t(`role_${role}`)]),
          line.role,
          setRole,
        ),
      ),
      linkFields,
    ],
    submit,
  });
}

export const sentenceButton = (line) =>
  h("button.quiet", { id: "correct-sentence", onclick: () => correct(line) }, t("correct"));
