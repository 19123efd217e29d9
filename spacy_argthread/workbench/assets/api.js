// Requests to the server.

import { given, t } from "../../report/assets/words.js";

const token = new URLSearchParams(location.search).get("token");

/** Its message is for the user. */
export class Problem extends Error {
  constructor(code, detail = "") {
    super(`${t(`error_${code}`, given.limits)} ${detail}`.trim());
    this.code = code;
  }
}

/** `files` pairs each File with the name to send, which keeps its place in a folder. */
export async function send(method, path, { query = [], json, files } = {}) {
  let body = json === undefined ? undefined : JSON.stringify(json);
  if (files) body = formOf(files, body);
  const address = `${path}?${new URLSearchParams([...query, ["token", token]])}`;
  const response = await fetch(address, { method, body }).catch(() => {
    throw new Problem("no_server");
  });
  if (response.ok) return response;
  if (response.status === 403) throw new Problem("no_server");
  const { code, detail } = await response.json().catch(() => ({ code: "unexpected" }));
  throw new Problem(code, detail);
}

export const ask = async (...request) => (await send(...request)).json();

function formOf(files, body) {
  const size = files.reduce((sum, [file]) => sum + file.size, 0);
  if (size > given.limits.megabytes * 1e6 || files.length > given.limits.files)
    throw new Problem("too_large");
  const form = new FormData();
  if (body) form.append("body", body);
  for (const [file, name] of files) form.append("files", file, name);
  return form;
}
