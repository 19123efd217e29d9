// The saved report: the views over the data that the page holds.

import { VIEWS, drawPage } from "./frame.js";
import { loadCorpus, loadFindings, prose } from "./model.js";
import { startRouter } from "./router.js";
import { given } from "./words.js";

loadCorpus(given.corpus);
loadFindings(given.findings);
document.body.classList.toggle("embedded", given.embedded);
startRouter(
  (how) => drawPage({ title: prose().title, views: VIEWS }, how),
  given.embedded ? "#view=map" : location.hash,
);
