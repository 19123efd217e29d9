// Prints what @argdown/core finds in a file. Arguments: the folder it is installed in, the file.
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const [home, file] = process.argv.slice(2);
const entry = path.join(home, "node_modules/@argdown/core/dist/index.js");

import(pathToFileURL(entry)).then((core) => {
  const app = new core.ArgdownApplication();
  app.addPlugin(new core.ParserPlugin(), "parse");
  app.addPlugin(new core.DataPlugin(), "model");
  app.addPlugin(new core.ModelPlugin(), "model");
  const input = fs.readFileSync(file, "utf8");
  const found = app.run({ input, process: ["parse", "model"], logLevel: "none" });
  const problems = [found.lexerErrors, found.parserErrors, found.exceptions].flat();
  const statements = Object.entries(found.statements ?? {}).map(([title, statement]) => [
    title,
    {
      text: statement.members.find((member) => member.text)?.text,
      tags: statement.tags,
      data: statement.data,
    },
  ]);
  console.log(
    JSON.stringify({
      errors: problems.filter(Boolean).map((problem) => problem.message),
      statements: Object.fromEntries(statements),
      arguments: Object.keys(found.arguments ?? {}),
      relations: (found.relations ?? []).map((r) => [r.from.title, r.relationType, r.to.title]),
      sections: (found.sections ?? []).map((section) => section.data),
    }),
  );
});
