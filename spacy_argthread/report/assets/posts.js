// A thread's posts, with their claims and premises highlighted.

import { byId, fill, h, paged, tag } from "./dom.js";
import { hasLink, isArgument, isInMap, isOwn, linkKind, slice, textOf, tools } from "./model.js";
import { authorOf, commentName, origin, postHref, sideTag, themeLink } from "./parts.js";
import { marked } from "./search.js";
import { selectable, selected } from "./selection.js";
import { t } from "./words.js";

const AT_ONCE = 30;
const MAX_INDENT = 5;

/** The stretch of the thread to draw first. */
export function rangeAroundSelection() {
  const start = Math.max(0, selected.thread.posts.indexOf(selected.post) - AT_ONCE / 3);
  return { start, end: start + AT_ONCE };
}

export function drawPosts(range) {
  fill(byId("posts"), paged(selected.thread.posts, postElement, { step: AT_ONCE, range }));
}

function postElement(post) {
  const { parent, votes } = post;
  const look = `${parent ? "reply" : ""}.${post.inferred ? "guessed" : ""}`;
  const indent = Math.min(post.depth, MAX_INDENT);
  return h(
    `article.post.${look}`,
    { id: `post-${post.number}`, tabindex: -1, style: { "--indent": indent } },
    h(
      "header",
      h(
        "a.permalink",
        { href: postHref(post), title: t("post_id", { id: post.id }) },
        commentName(post.number),
      ),
      authorOf(post),
      parent &&
        h(
          "a",
          { href: postHref(parent) },
          t(post.inferred ? "reply_to_guessed" : "reply_to", {
            author: parent.author ?? `#${parent.number}`,
          }),
        ),
      post.time && h("time", post.time.replace(/^(\d{4}-\d\d-\d\d)T(\d\d:\d\d).*/, "$1 $2")),
      votes && h("span", t("votes", { agrees: votes[0], disagrees: votes[1] })),
      post.state && tag(t(`post_${post.state}`)),
      post.url &&
        h("a", { href: post.url, target: "_blank", rel: "noopener noreferrer" }, t("original")),
    ),
    h(`div.text.${post.state ? "skipped" : ""}`, { dir: "auto" }, postText(post)),
    h(
      "footer",
      sideTag(post),
      post.themes.map((theme) => themeLink(theme, "tag")),
      post.isComment && tools.comment?.(post),
    ),
  );
}

function postText(post) {
  const pieces = [];
  let end = 0;
  for (const line of post.lines) {
    pieces.push(marked(slice(post, end, line.start)), lineElement(line));
    end = line.end;
  }
  return [pieces, marked(slice(post, end))];
}

function lineElement(line) {
  const plainLook = isOwn(line) ? "" : `in-${line.role}`;
  const look = isArgument(line) ? `${line.role}.${origin(line.score)}` : plainLook;
  const answers = hasLink(line) && line.target.post !== line.post;
  return h(
    `span.line.${look}`,
    {
      ...selectable(line, "posts"),
      tabindex: isInMap(line) || tools.sentence ? 0 : -1,
      "aria-description": isArgument(line) ? t(`role_${line.role}`) : null,
      "data-link": answers ? linkKind(line) : null,
    },
    marked(textOf(line)),
  );
}
