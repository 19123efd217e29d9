import pytest

pytestmark = pytest.mark.filterwarnings("error")


def comment(id, parent, body="No.", link="s", **more):
    return {"id": id, "parent_id": parent, "link_id": f"t3_{link}", "body": body, **more}


def listing(*children):
    return {"kind": "Listing", "data": {"children": list(children)}}


SUBMISSION = {
    **{
        "id": "s",
        "title": "Roads &amp; parks",
        "selftext": "Close **it**.",
        "author": "resident_1",
    },
    **{"created_utc": 1714554000.0, "num_comments": 3},
}


def test_reddit_listing_and_morechildren(write, load):
    more = {"kind": "more", "data": {"parent_id": "t1_b", "children": ["c", "d", "e"]}}
    deleted = comment("b", "t1_a", "[deleted]", author="[deleted]", replies=listing(more))
    top = comment("a", "t3_s", "&gt; Close it.\n\nNo &amp;lt;3 &gt;!why!&lt;\n\n&amp;#x200B;")
    page = [
        listing({"kind": "t3", "data": SUBMISSION}),
        listing(
            {"kind": "t1", "data": top | {"replies": listing({"kind": "t1", "data": deleted})}}
        ),
    ]
    things = [{"kind": "t1", "data": comment("c", "t1_b", replies="", created_utc="1714554060")}]
    result = load(write("more.json", {"json": {"data": {"things": things}}}), write("a.json", page))
    assert sorted(result.tree) == [("a", "s"), ("b", "a"), ("c", "b"), ("s", None)]
    assert result.texts[0] == "Roads & parks\n\nClose it."
    assert result.by_id["a"].text == "> Close it.\n\nNo <3 why"
    assert (result.by_id["b"].is_skipped, result.by_id["b"].author) == (True, None)
    assert result.by_id["c"].time == "2024-05-01T09:01:00Z"
    assert (result.receipt.declared_missing, result.errors) == (2, [])


def test_reddit_dumps_are_joined_across_files(write, load):
    comments = [
        comment("b", "t1_a"),
        comment("x", "t3_o", link="o"),
        comment("a", "t3_s", "Yes."),
        comment("a", "t3_s", "[removed]"),
        {"body": "no id"},
    ]
    result = load(write("RC.jsonl", comments), write("RS.jsonl", [SUBMISSION]))
    assert result.tree == [("s", None), ("b", "a"), ("a", "s"), ("o", None), ("x", "o")]
    assert result.by_id["a"].text == "Yes."
    assert result.by_id["o"].meta == {"placeholder": True}
    assert (result.receipt.duplicates, result.receipt.orphaned) == (1, 1)
    assert ["RC.jsonl:5" in error for error in result.errors] == [True]


def test_reddit_as_csv(write, load):
    text = "id,parent_id,link_id,body,created_utc\na,t3_s,t3_s,Yes.,1714554000\nb,t1_a,t3_s,No.,\n"
    assert load(write("a.csv", text)).tree == [("s", None), ("a", "s"), ("b", "a")]


@pytest.mark.parametrize(
    ("body", "more", "mark"),
    [
        ("[ Removed by Reddit in response to a copyright notice. ]", {}, "deleted"),
        ("[ Removed by Reddit for breaking the [content policy](/help/policy). ]", {}, "deleted"),
        ("[ Removed by moderator ]", {}, "deleted"),
        ("fox tin\n\n*This post was mass deleted and anonymized with [Redact](x)*", {}, "deleted"),
        ("Sorry, your comment has been removed: rule 2.", {"distinguished": "moderator"}, "notice"),
        ("Be civil.", {"author": "town-ModTeam"}, "notice"),
        ("I think that the rule helps.", {"distinguished": "moderator"}, None),
        ("Your comment was removed, and that is unfair.", {}, None),
    ],
)
def test_reddit_removal_notices(write, load, body, more, mark):
    post = load(write("a.jsonl", [comment("a", "t3_s", body, **more)])).by_id["a"]
    assert next((key for key in ("deleted", "notice") if post.meta.get(key)), None) == mark


def test_a_long_chain_of_replies(write, load):
    chain = [comment(f"c{i}", f"t1_c{i - 1}" if i else "t3_s") for i in range(5000)]
    assert load(write("a.jsonl", chain[::-1])).receipt.posts == 5000


def test_hacker_news_item(write, load):
    def item(id, text, *children, **more):
        return {
            "id": id,
            "type": "comment",
            "created_at_i": 1714554000,
            "text": text,
            "children": children,
            **more,
        }

    html = (
        '&gt; Close it<p>It&#x27;s <i>bad</i>: <a href="https://a.example/long">https://a.example/l...'
        "</a><p><pre><code>  x = 1\n  y = 2\n</code></pre>"
    )
    story = item(1, None, item(2, None, item(3, html)), type="story", title="Road")
    result = load(write("a.json", story))
    assert result.tree == [("1", None), ("2", "1"), ("3", "2")]
    assert [post.is_skipped for post in result.posts] == [False, True, False]
    assert result.texts[2] == (
        "> Close it\n\nIt's bad: https://a.example/long\n\n```\n  x = 1\n  y = 2\n```"
    )


def test_hacker_news_search_and_official_items(write, load):
    hits = [{"objectID": "3", "comment_text": "No.", "story_id": 1, "parent_id": 2}]
    items = [
        {"id": 4, "type": "comment", "by": "b", "time": 1714554000, "parent": 2, "text": "Why?"},
        {"id": 2, "type": "comment", "by": "b", "time": 1714554000, "parent": 1, "text": "Yes."},
        {"id": 1, "type": "story", "by": "a", "time": 1714554000, "title": "Road", "kids": [2, 9]},
    ]
    result = load(write("a.json", {"hits": hits}), write("b.jsonl", items))
    assert (len(result.threads), result.receipt.declared_missing) == (1, 1)
    assert result.tree == [("1", None), ("3", "2"), ("4", "2"), ("2", "1")]


def test_discourse(write, load):
    def post(number, cooked, reply=None, **more):
        return {
            "id": 100 - number,
            "topic_id": 5,
            "post_number": number,
            "cooked": cooked,
            "reply_to_post_number": reply,
            "post_type": 1,
            **more,
        }

    quote = (
        '<aside class="quote" data-username="resident_1" data-post="2" data-topic="5">'
        '<div class="title"><img src="a.png" class="avatar"> resident_1:</div>'
        "<blockquote><p>Shops need it.</p></blockquote></aside><p>They do not.</p>"
        '<aside class="onebox" data-onebox-src="https://a.example"><h3>A page</h3></aside>'
    )
    first = [post(1, "<p>Close it.</p>"), post(2, "<p>Shops need it.</p>"), post(3, quote)]
    later = [post(5, "<p>No.</p>", 2), post(6, "", post_type=3), post(7, "<p>Hm.</p>", 4)]
    topic = {"id": 5, "title": "Road", "post_stream": {"posts": first, "stream": list(range(7))}}
    result = load(write("2.json", {"post_stream": {"posts": later}}), write("1.json", topic))
    assert result.tree == [
        *[("99", None), ("98", "99"), ("97", "98"), ("95", "98"), ("94", "99")],
        *[("number-4", "99"), ("93", "number-4")],
    ]
    assert result.texts[0] == "Road\n\nClose it."
    assert result.texts[2] == "> Shops need it.\n\nThey do not.\n\nhttps://a.example"
    assert result.by_id["97"].meta["quotes"] == [{"author": "resident_1", "post_number": 2}]
    assert "parent_inferred" not in result.by_id["95"].meta
    assert (result.receipt.notices, result.receipt.declared_missing) == (1, 1)


def test_discourse_staff_posts_are_notices_only_if_they_record_an_action(write, load):
    texts = ["Close it.", "We cannot.", "This topic is now pinned. It will appear at the top."]
    posts = [
        {"id": n, "topic_id": 5, "post_number": n, "post_type": 2, "cooked": f"<p>{text}</p>"}
        for n, text in enumerate(texts, 1)
    ]
    assert [post.is_skipped for post in load(write("a.json", posts)).posts] == [False, False, True]


def test_discourse_raw_posts(write, load):
    raw = '[quote="resident_1, post:1, topic:5"]\nClose it.\n[/quote]\nNo.'
    posts = [{"id": 8, "topic_id": 5, "post_number": 2, "raw": raw}]
    assert load(write("a.json", {"latest_posts": posts})).by_id["8"].text == "> Close it.\n\nNo."


ISSUE = "https://github.com/town/plan/issues/3"


def test_github_parents_are_inferred(write, load):
    bodies = [
        ("b", "The shops need `Vec<T>` deliveries every morning."),
        ("c", "Unrelated. cc @b"),
        ("a", "> shops need `Vec<T>` deliveries\r\n\r\nThey do not, @c."),
        ("d", "@C why?\n```\n@a\n```"),
        ("d", f"See {ISSUE}#issuecomment-11"),
    ]
    comments = [
        {"id": i, "html_url": f"{ISSUE}#issuecomment-{i}", "user": {"login": login}, "body": body}
        for i, (login, body) in enumerate(bodies, 11)
    ]
    issue = {
        **{"id": 1, "number": 3, "html_url": ISSUE, "title": "Road", "user": {"login": "a"}},
        **{"body": "<!-- template -->\r\nClose List<Road>.", "comments": 6},
    }
    result = load(write("comments.json", comments), write("issue.json", issue))
    assert result.threads[0].id == "town/plan#3"
    assert [post.parent for post in result.posts] == [None, "1", "1", "11", "12", "11"]
    assert all(post.meta["parent_inferred"] for post in result.posts[1:])
    assert result.texts[0] == "Road\n\nClose List<Road>."
    assert result.receipt.declared_missing == 1


def test_github_review_threads_and_bots(write, load):
    def node(id, login="a", **fields):
        time = f"2024-05-01T09:00:0{id}Z"
        return {
            "id": f"N{id}",
            "author": {"login": login},
            "createdAt": time,
            "body": "So.",
        } | fields

    talk = [node(2), node(3), node(4, replyTo={"id": "N3"})]
    pull = node(1, number=4, title="Road", reviewThreads={"nodes": [{"comments": {"nodes": talk}}]})
    pull["comments"] = [node(5, "dependabot[bot]"), node(6, "codecov"), node(7, "talbot")]
    result = load(write("a.json", {"data": {"repository": {"pullRequest": pull}}}))
    assert result.tree[:4] == [("N1", None), ("N2", "N1"), ("N3", "N2"), ("N4", "N3")]
    assert [post.id for post in result.posts if post.is_skipped] == ["N5", "N6"]


def test_github_cli_and_review_comments(write, load):
    def node(**fields):
        return {"author": {"login": "a"}, "createdAt": "2024-05-01T09:00:00Z", **fields}

    issues = [
        node(number=n, title="T", body=None, comments=[node(id=f"IC_{n}", body="No.")])
        for n in (1, 2)
    ]
    result = load(write("a.json", issues))
    assert result.tree == [("1", None), ("IC_1", "1"), ("2", None), ("IC_2", "2")]
    review = {
        "pull_request_url": "https://api.github.com/repos/a/b/pulls/4",
        "user": {"login": "a"},
    }
    pages = [
        [review | {"id": 5, "body": "Why?"}],
        [review | {"id": 6, "body": "So.", "in_reply_to_id": 5}],
    ]
    result = load(write("b.jsonl", pages))
    assert result.tree == [("issue", None), ("5", "issue"), ("6", "5")]
    assert "parent_inferred" not in result.by_id["6"].meta


@pytest.mark.parametrize(
    ("thread", "speaker", "reply", "about"),
    [
        ("conversation_id", "speaker", "reply-to", {"meta": {"title": "Road"}, "vectors": []}),
        ("conversation_id", "speaker", "reply_to", {"meta": {"title": "Road"}}),
        ("root", "user", "reply-to", {"title": "Road"}),
    ],
)
def test_convokit(write, load, tmp_path, thread, speaker, reply, about):
    utterances = [
        {
            "id": id,
            thread: "a",
            speaker: "s",
            reply: parent,
            "text": text,
            "timestamp": 2,
            "meta": {"k": 1},
        }
        for id, parent, text in [("b", "a", "[deleted]"), ("a", None, "Close *it*.")]
    ]
    files = [write("utterances.jsonl", utterances), write("conversations.json", {"a": about})]
    files += [write("users.json", {"s": {}}), write("index.json", {"version": 1})]
    for result in (load(tmp_path), load(*files), load(files[0])):
        assert (result.errors, result.tree) == ([], [("a", None), ("b", "a")])
        assert result.texts[0] == "Road\n\nClose *it*."
        assert (result.posts[1].meta, result.posts[1].time) == ({"k": 1, "deleted": True}, 2)


DAT = """\
名無しさん<><>2024/05/01(水) 09:00:00.12 ID:aaa<> 閉鎖すべき① <br> 危ない &amp; うるさい <>道路スレ
名無しさん<>sage<>2024/05/01(水) 09:01:00 ID:bbb<> <a href="../1">&gt;&gt;1</a> 反対 <>
あぼーん<>あぼーん<>あぼーん<>あぼーん<>
住民 </b>◆trip <b><><>24/05/01 09:03 ID:ccc<> ＞＞２ <br> &gt;&gt;1-3,900 \
http://a.example/?a&copy=1 <>
名無しさん<><>2024/05/01(水) 09:04:00 ID:???<> &gt;4 なるほど <br> &gt;3人で足りる <br> &gt;&gt;5 <>
1001<><>Over 1000 Thread<> このスレッドは1000を超えました。 <>
"""


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_2ch(write, load, encoding):
    result = load(write("1714521600.dat", DAT, encoding))
    assert [post.parent for post in result.posts] == [None, "1", None, "2", "4", None]
    assert result.texts[0] == "道路スレ\n\n閉鎖すべき①\n危ない & うるさい"
    assert result.texts[3].endswith("?a&copy=1")
    assert result.texts[4].startswith(">>4 なるほど\n>3人で")
    assert result.by_id["4"].meta["anchors"] == ["2", "1", "3"]
    assert [post.author for post in result.posts] == ["aaa", "bbb", None, "住民 ◆trip", None, None]
    assert [result.by_id[n].time for n in "14"] == ["2024-05-01T00:00:00Z", "2024-05-01T00:03:00Z"]
    assert (result.receipt.deleted, result.receipt.notices) == (1, 1)


def test_2ch_with_half_a_character_and_a_cut_end(write, load):
    data = DAT.encode("cp932").replace(b" ID:bbb", b"\x82 ID:bbb")
    result = load(write("a.dat", data[:-60]))
    assert (len(result.posts), result.texts[1]) == (5, ">>1 反対")
    assert "truncated" in result.errors[0]


def test_shitaraba(write, load):
    text = (
        "1<>名無しさん<><>2024/05/01(水) 09:00:00<>閉鎖すべきです<br>危ない<>道路スレ<>aaa\n"
        "3<>名無しさん<>sage<>2024/05/01(水) 09:01:00<>&gt;&gt;2 それは違う<><>bbb\n"
    )
    result = load(write("rawmode.txt", text, "euc_jp"))
    assert result.tree == [("1", None), ("2", None), ("3", "2")]
    assert (result.texts[0], result.posts[2].author) == (
        "道路スレ\n\n閉鎖すべきです\n危ない",
        "bbb",
    )
    assert result.receipt.declared_missing == 1
