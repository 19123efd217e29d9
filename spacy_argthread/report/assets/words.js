// What Python wrote into the page, and the page's own words in the reader's language.

export const given = JSON.parse(document.getElementById("data").textContent);

export const language = () => document.documentElement.lang;

export function setLanguage(code) {
  if (Object.hasOwn(given.words, code)) document.documentElement.lang = code;
}

export const number = (n) => n.toLocaleString(language());

export function percent(share) {
  const format = (value) => value.toLocaleString(language(), { style: "percent" });
  if (share > 0 && share < 0.005) return `<${format(0.01)}`;
  return share >= 0.995 && share < 1 ? `>${format(0.99)}` : format(share);
}

export const hasPhrase = (key) => Object.hasOwn(given.words[language()], key);

/** A phrase with its blanks filled. One that is stored as a pair has a singular and a plural. */
export function t(key, values = {}) {
  const blanks = typeof values === "number" ? { n: values } : values;
  const stored = given.words[language()][key];
  const template = Array.isArray(stored) ? stored[blanks.n === 1 ? 0 : 1] : stored;
  return template.replace(/\{(\w+)\}/g, (_, name) =>
    typeof blanks[name] === "number" ? number(blanks[name]) : blanks[name],
  );
}
