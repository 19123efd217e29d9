// The file of corrections, which corrections/saved.py reads.

const FILE_NAME = "corrections.json";
let isUnsaved = false;

const savedLine = (line) => ({ sentence: line.n - line.post.lines[0].n, text: textOf(line), role: line.role });

function savedSentence(line) {
  if (line.corrected !== "link") return savedLine(line);
  const { target } = line;
  return { ...savedLine(line), link: target ? { post: target.post.id, ...savedLine(target), stance: line.label ?? "neither" } : null };
}

function savedPost(post) {
  const { themes: own, verdict, checked } = post.edit ?? {};
  const sentences = post.lines.filter((line) => line.corrected).map(savedSentence);
  return {
    thread: data.threadIds[post.thread.n],
    thread_number: post.thread.n + 1,
    post: post.id,
    text: post.text,
    themes: own?.map((theme) => theme.id),
    verdict: verdict ?? undefined,
    checked: checked || undefined,
    sentences: sentences.length ? sentences : undefined,
  };
}

/** It holds the corrections that the page opened with too, so it takes the place of an earlier file. */
function savedCorrections() {
  return {
    ...data.saveAs,
    proposal: data.proposal,
    themes: everyTheme.filter((theme) => themes.includes(theme) || isRenamed(theme)).map((theme) => (
      { id: theme.id, name: guessOf(theme).name, source: data.themeSource, renamed: isRenamed(theme) ? theme.name : undefined })),
    posts: posts.filter((post) => post.edit || post.lines.some((line) => line.corrected)).map(savedPost),
  };
}

function saveCorrections() {
  const file = new Blob([JSON.stringify(savedCorrections(), null, 2), "\n"], { type: "application/json" });
  h("a", { href: URL.createObjectURL(file), download: FILE_NAME }).click();
  isUnsaved = false;
  drawCorrectionBar();
}

window.addEventListener("beforeunload", (event) => { if (isUnsaved) event.preventDefault(); });
