// What the checked part of the random sample says, worked out as in sample.py and intervals.py.

const [Z, CONTINUITY] = [1.96, 0.5];
const draws = data.sample.draws.map((members) => members.map((n) => posts[n]));

function marginOf([size, checked, share], sign) {
  if (checked === size || !checked) return 0;
  const n = (checked * (size - 1)) / (size - checked);
  const p = Math.min(1, Math.max(0, share + (sign * CONTINUITY) / checked));
  const spread = Z * Math.sqrt((p * (1 - p)) / n + (Z / n / 2) ** 2);
  return (p + Z ** 2 / n / 2 + sign * spread) / (1 + Z ** 2 / n) - share;
}

/** A stratum is its size, the number checked, and their share. */
function stratified(strata) {
  const total = data.sample.size;
  const mean = (part) => strata.reduce((sum, own) => sum + part(...own), 0) / total;
  const share = mean((size, _, own) => size * own);
  const [below, above] = [-1, 1].map((sign) => Math.hypot(...strata.map((own) => own[0] * marginOf(own, sign))) / total
    + mean((size, checked, own) => (checked ? 0 : size * Math.abs((sign > 0) - own))));
  const low = Math.max(mean((_, checked, own) => checked * own), share - below);
  const high = Math.min(1 - mean((_, checked, own) => checked * (1 - own)), share + above);
  return { share, low: Math.min(share, low), high: Math.max(share, high) };
}

/** Only an unbroken run from the first counts. */
function countChecked() {
  const isDone = ({ edit }) => edit?.checked && edit[data.proposal === null ? "themes" : "verdict"];
  const open = draws.findIndex((members) => !members.every(isDone));
  return open < 0 ? draws.length : open;
}

/** Null until enough has been checked. */
function checkSample() {
  const { size, sides: sizes } = data.sample;
  const checked = draws.slice(0, countChecked());
  if (!checked.length || checked.length < Math.min(data.limits.min_checked, size)) return null;
  const members = checked.flat();
  const shareOf = (items, holds) => items.filter(holds).length / items.length;
  const accuracy = (items, isRight) => stratified([[size, checked.length, shareOf(items, isRight)]]);
  const found = { checked: checked.length, of: size, comments: members.length, theme_accuracy: null, verdict_accuracy: null, shares: null };
  if (themes.length && data.themeSource !== "column" && members.every((post) => post.edit.themes)) {
    found.theme_accuracy = accuracy(members, ({ guess, themes: own }) => (guess.themes.length ? own.includes(guess.themes[0]) : !own.length));
  }
  if (data.proposal === null) return found;
  const sideOfDraw = (own) => sidesOfPeople(own.map(({ verdict }) => [0, verdict.side])).get(0);
  const pairs = checked.map((own) => ({ guess: sideOfDraw(own.map(guessOf)), truth: sideOfDraw(own) }));
  const stratum = (side, guess) => {
    const own = pairs.filter((pair) => pair.guess === guess);
    return [sizes[guess] ?? 0, own.length, own.length ? shareOf(own, (pair) => pair.truth === side) : Number(guess === side)];
  };
  found.verdict_accuracy = accuracy(pairs, (pair) => pair.guess === pair.truth);
  found.shares = Object.fromEntries(VERDICTS.map((side) => [side, stratified(VERDICTS.map((guess) => stratum(side, guess)))]));
  return found;
}
