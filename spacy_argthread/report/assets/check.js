// Checking the random sample, one draw at a time, and the figures that come of it.

function openCheck(place) {
  const members = draws[place];
  function confirm() {
    applyEdit(() => {
      for (const post of members) {
        correctPost(post, { themes: themes.length ? post.themes : null, verdict: post.verdict?.side, checked: true });
      }
    });
    openCheck(place + 1);
  }
  openEditor(t("check_sample"), () => [
    h("p.about", null, t("check_about", data.limits.min_checked)),
    members ? members.map(commentEditor) : h("p", null, t("check_done")),
    h("div.editor.steps", null,
      h("span", { id: "n-checked", role: "status" }, t("check_progress", { n: countChecked(), all: data.sample.size })),
      place > 0 && h("button.action", { id: "check-back", onclick: () => openCheck(place - 1) }, t("check_back")),
      members && h("button.action.main", { id: "check-next", onclick: confirm }, t("check_next"))),
  ]);
  (byId("check-next") ?? byId("close-editor")).focus({ preventScroll: true });
  byId("editor").scrollTop = 0;
}

/** In the words of notes.py. The sample is of the whole input, so no filter applies to it. */
function sampleSection() {
  const sample = !isFiltered() && checkSample();
  if (!sample) return null;
  const slack = 1e-9;
  const figure = (key, { share, low, high }) => h("li", null, t("interval", {
    what: t(key), share: Math.round(100 * share), low: Math.floor(100 * low + slack), high: Math.max(0, Math.ceil(100 * high - slack)),
  }));
  return h("section", { id: "sample" },
    h("h2", null, t("sample")),
    h("p.about", null, t(sample.shares ? "sample_people" : "sample_comments", { n: sample.checked, all: sample.of })),
    sample.shares && h("ul.shares", null, VERDICTS.map((side) => figure(`verdict_${side}`, sample.shares[side]))),
    h("ul", null, ["verdict_accuracy", "theme_accuracy"].map((key) => sample[key] && figure(key, sample[key]))));
}
