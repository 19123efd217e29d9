// The words in the address's `q`: which posts have them, and where.

import { h } from "./dom.js";
import { route } from "./router.js";

// Keyboards and phones differ in the apostrophes and quotation marks that they type.
const APOSTROPHE = /['‘’ʼ`´]/g;
const QUOTE_MARK = /["“”„«»＂]/g;

const searchForm = (text) => text.replace(APOSTROPHE, "'").normalize("NFKC").toLowerCase();
const escaped = (term) =>
  term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(APOSTROPHE, APOSTROPHE.source);

let parsed = { query: "", terms: [], pattern: null };

function current() {
  const query = route.params.get("q") ?? "";
  if (query !== parsed.query) {
    const pieces = query.replace(QUOTE_MARK, '"').match(/"[^"]+"|[^\s"]+/g) ?? [];
    const typed = pieces.map((piece) => piece.replaceAll('"', ""));
    const terms = typed.map(searchForm);
    const pattern = new RegExp(`(${[...typed, ...terms].map(escaped).join("|")})`, "iu");
    parsed = { query, terms, pattern };
  }
  return parsed;
}

export const isSearching = () => current().terms.length > 0;

export function matches(post) {
  return current().terms.every((term) => {
    post.searchText ??= searchForm(`${post.text}\n${post.author ?? ""}`);
    return post.searchText.includes(term);
  });
}

/** A text with the words of the search marked. */
export function marked(text) {
  if (!isSearching()) return text;
  return text.split(current().pattern).map((piece, i) => (i % 2 ? h("mark", piece) : piece));
}
