// What the checked part of the random sample says, worked out as in sample.py and intervals.py.

const [Z, CONTINUITY] = [1.96, 0.5];
const draws = data.sample.draws.map((members) => members.map((n) => posts[n]));

function wilson(size, checked, share) {
  if (checked === size) return { share, low: share, high: share };
  if (!checked) return { share, low: 0, high: 1 };
  const n = (checked * (size - 1)) / (size - checked);
  function bound(sign) {
    const p = Math.min(1, Math.max(0, share + (sign * CONTINUITY) / n));
    const spread = Z * Math.sqrt((p * (1 - p)) / n + (Z / n / 2) ** 2);
    return (p + Z ** 2 / n / 2 + sign * spread) / (1 + Z ** 2 / n);
  }
  const seen = (share * checked) / size;
  return { share, low: Math.max(bound(-1), seen), high: Math.min(bound(1), seen + 1 - checked / size) };
}

function stratified(strata) {
  const parts = strata.map(([size, ...rest]) => ({ weight: size / data.sample.size, ...wilson(size, ...rest) }));
  const share = parts.reduce((sum, part) => sum + part.weight * part.share, 0);
  const margin = (end) => Math.hypot(...parts.map((part) => part.weight * (part[end] - part.share)));
  return { share, low: Math.max(0, share - margin("low")), high: Math.min(1, share + margin("high")) };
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
  const accuracy = (items, isRight) => wilson(size, checked.length, shareOf(items, isRight));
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
