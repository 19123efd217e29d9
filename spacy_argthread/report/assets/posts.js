// A thread's posts, with their claims and premises highlighted.

const POSTS_AT_ONCE = 30;
const MAX_INDENT = 5;

function drawPosts(shown) {
  const from = Math.max(0, shown.indexOf(state.post) - POSTS_AT_ONCE / 3);
  fill(byId("posts"), shown.length
    ? paged(shown, postElement, { first: POSTS_AT_ONCE, from })
    : h("p.empty", null, t("no_posts")));
}

function postElement(post) {
  const { parent } = post;
  const classes = [post.depth > 0 && "reply", post.inferred && "guessed", post === state.post && "current"];
  return h(`article.post.${classes.filter(Boolean).join(".")}`,
    { id: `post-${post.n}`, "data-post": post.n, tabindex: -1, style: { "--indent": Math.min(post.depth, MAX_INDENT) } },
    h("header", null,
      post.skipped !== "placeholder" && authorOf(post),
      parent && h("a", { href: postHref(parent) },
        t(post.inferred ? "reply_to_guessed" : "reply_to", { author: parent.author ?? `#${parent.id}` })),
      post.time && h("time", null, post.time.replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d).*/, "$1 $2")),
      post.votes && h("span", null, t("votes", { agrees: post.votes[0], disagrees: post.votes[1] })),
      post.skipped && tag(t(`post_${post.skipped}`)),
      post.copies && tag(t("one_of_copies", post.copies.length)),
      verdictTag(post),
      post.themes.map((theme) => h("a.tag.theme", { href: digestHref({ list: null, theme }), title: t("theme") }, themeName(theme))),
      commentButton(post),
      post.url && h("a", { href: post.url, target: "_blank", rel: "noopener noreferrer" }, t("original")),
      h("a.permalink", { href: postHref(post), title: t("post_id", { id: post.id }) }, `#${post.id}`)),
    h(`div.text.${post.skipped ? "skipped" : ""}`, { dir: "auto" }, postText(post)));
}

function postText(post) {
  const pieces = [];
  let end = 0;
  for (const line of post.lines) {
    pieces.push(marked(post.text.slice(end, line.start)), lineElement(line));
    end = line.end;
  }
  return [pieces, marked(post.text.slice(end))];
}

function lineElement(line) {
  const look = isArgument(line) ? `${line.role}.${origin(line.score)}` : isOwn(line) ? "" : `in-${line.role}`;
  const answers = hasLink(line) && line.target.post !== line.post;
  return h(`span.line.${look}`, {
    ...selectable(line),
    tabindex: isStop(line) ? 0 : -1,
    "aria-description": isArgument(line) ? t(`role_${line.role}`) : null,
    "data-link": answers ? linkKind(line) : null,
  }, marked(textOf(line)));
}

/** Whether the keyboard stops at a sentence. */
const isStop = (line) => isArgument(line) || hasLink(line) || line.sources.some(hasLink);
