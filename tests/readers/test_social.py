import pytest

from spacy_argthread.readers import parts

pytestmark = pytest.mark.filterwarnings("error")


def message(n, text, **more):
    return {"type": "message", "user": "U1", "ts": f"174000000{n}.000100", "text": text, **more}


def test_slack_export(write, load, tmp_path):
    write("users.json", [{"id": "U1", "name": "ida", "real_name": "Ida Vole"}])
    write("channels.json", [{"id": "C1", "name": "roads"}])
    text = "&gt; Close it\n*No*, <@U1>: see <#C1> &amp; <https://a.example|this>. ```a_b_ < 1```"
    write(
        "roads/2025-02-19.json",
        [
            message(0, "<@U1> has joined the channel", subtype="channel_join"),
            message(1, "This message was deleted.", subtype="tombstone"),
            message(2, text, thread_ts="1740000001.000100", subtype="thread_broadcast"),
            message(3, "Build passed.", subtype="bot_message", user=None, bot_id="B1"),
            message(4, "", files=[{"name": "map.png"}]),
        ],
    )
    write("parks/2025-02-19.json", [message(0, "Plant it.")])
    result = load(tmp_path)
    assert ([t.id for t in result.threads], result.errors) == (["parks", "roads"], [])
    assert (result.receipt.notices, result.receipt.deleted, result.texts[-1]) == (2, 1, "[image]")
    reply = result.by_id["1740000002.000100"]
    assert (reply.parent, reply.author) == ("1740000001.000100", "ida")
    assert reply.text == (
        "> Close it\nNo, @ida: see #roads & this (https://a.example).\n\n```\na_b_ < 1\n```"
    )


def test_a_long_channel_is_split_and_replies_stay_with_their_parents(write, load, monkeypatch):
    monkeypatch.setattr(parts, "MAX_THREAD_POSTS", 4)
    late = message(4, "No.", thread_ts="1740000001.000100")
    messages = [late, *(message(n, "Yes.") for n in (3, 2, 1))]
    result = load(write("a.json", {"ok": True, "messages": messages}))
    assert [[post.id[9] for post in t.posts] for t in result.threads] == [["1", "3", "4"], ["2"]]
    assert result.receipt.placeholders == 0


def test_discord(write, load):
    def said(id, kind, content, bot=False, **more):
        author = {"name": "ida", "isBot": bot}
        return {"id": id, "type": kind, "content": content, "author": author, **more}

    first = {"messageId": "1", "channelId": "9"}
    messages = [
        said("1", "Default", "Close it."),
        said("2", "Reply", "> Close it.\n**No** <:sad:12>", reference=first),
        said("3", "ChannelPinnedMessage", "Pinned a message.", reference=first),
        said("4", "Default", "Level up!", bot=True),
    ]
    result = load(write("a.json", {"guild": {}, "channel": {"id": "9"}, "messages": messages}))
    assert result.tree == [("1", None), ("2", "1"), ("3", None), ("4", None)]
    assert (result.texts[1], result.receipt.notices) == ("> Close it.\n\nNo :sad:", 2)


def status(id, parent):
    return {"id": id, "in_reply_to_id": parent, "content": "<p>No.</p>", "account": {"acct": "a"}}


def test_a_mastodon_status_fills_the_gap_in_its_context(write, load):
    context = write("a.json", {"ancestors": [status("1", None)], "descendants": [status("3", "2")]})
    own = write("b.json", status("2", "1"))
    assert load(context).receipt.declared_missing == 1
    for result in (load(context, own), load(own, context)):
        assert sorted(result.tree) == [("1", None), ("2", "1"), ("3", "2")]
        assert (len(result.threads), result.receipt.posts, result.receipt.duplicates) == (1, 3, 0)


def test_mastodon_boosts_and_outbox(write, load):
    boost = status("9", None) | {"content": "", "reblog": status("1", None)}
    assert load(write("a.json", [boost, status("2", "1")])).tree == [("1", None), ("2", "1")]
    note = {"id": "n", "content": "<p>No.</p>", "attributedTo": "https://a.example/users/ida"}
    outbox = {"orderedItems": [{"object": "https://a.example/1"}, {"object": note}]}
    result = load(write("outbox.json", outbox))
    assert ([(p.author, p.text) for p in result.posts], result.errors) == ([("ida", "No.")], [])


def test_bluesky_ancestors_hidden_posts_and_links(write, load):
    def view(n, text="No.", facets=(), **more):
        record = {"text": text, "facets": facets}
        return {"post": {"uri": f"at://{n}", "author": {"handle": "a"}, "record": record}, **more}

    link = {
        "index": {"byteStart": 3, "byteEnd": 17},
        "features": [{"uri": "https://a.example/long"}],
    }
    gone = {"uri": "at://1", "notFound": True}
    replies = [view(4, "é a.example/l...", [link]), {"uri": "at://5", "blocked": True}]
    result = load(
        write("a.json", {"thread": view(3, parent=view(2, parent=gone), replies=replies)})
    )
    assert [(id[-1], parent and parent[-1]) for id, parent in result.tree] == [
        *[("1", None), ("2", "1"), ("3", "2"), ("4", "3"), ("5", "3")]
    ]
    assert (result.texts[3], result.receipt.deleted) == ("é https://a.example/long", 2)


def test_stack_exchange_pages_are_joined(write, load):
    def page(name, *posts):
        return write(name, {"items": [{"creation_date": 1740000000, **post} for post in posts]})

    ida, jon = {"display_name": "Id&#225; Vole"}, {"display_name": "jon"}
    result = load(
        page(
            "comments.json",
            {"comment_id": 1, "post_id": 2, "owner": ida, "body_markdown": "It&#39;s *not*."},
            {"comment_id": 2, "post_id": 2, "owner": jon, "body": "@IdáVole it is."},
        ),
        page(
            "answers.json", {"answer_id": 2, "question_id": 1, "owner": jon, "body": "<p>Yes</p>"}
        ),
        page("questions.json", {"question_id": 1, "title": "A &amp; B?", "owner": ida}),
    )
    assert result.tree == [("1", None), ("comment-1", "2"), ("comment-2", "comment-1"), ("2", "1")]
    assert (result.texts[:2], result.posts[0].author) == (["A & B?", "It's not."], "Idá Vole")
    bare = page("bare.json", {"answer_id": 2, "question_id": 1, "owner": jon})
    assert "filter=withbody" in load(bare).errors[0]


def test_stack_exchange_dump(write, load, tmp_path):
    start = '<?xml version="1.0" encoding="utf-8"?>\n'
    write(
        "Posts.xml",
        f'{start}<posts>\n<row Id="1" PostTypeId="1" Title="Why?" Body="&lt;p&gt;So.&lt;/p&gt;"/>'
        '<row Id="2" PostTypeId="2" ParentId="1" Body="No."/><row Id="3" PostTypeId="4"/></posts>',
    )
    write("Comments.xml", f'{start}<comments><row Id="1" PostId="2" Text="Yes."/></comments>')
    result = load(tmp_path)
    assert result.tree == [("1", None), ("comment-1", "2"), ("2", "1")]
    assert (result.texts, result.errors) == (["Why?\n\nSo.", "Yes.", "No."], [])


def test_youtube_api(write, load):
    def comment(id, author, text, **more):
        return {"id": id, "snippet": {"authorDisplayName": author, "textDisplay": text, **more}}

    replies = [comment("a.1", "@jon", "No.", parentId="a"), comment("a.2", "@ida", "@jon Why?")]
    top = {"videoId": "v", "topLevelComment": comment("a", "@ida", "It&#39;s bad.<br>Close it.")}
    items = [{"id": "a", "snippet": top, "replies": {"comments": replies}}]
    more = {
        "kind": "youtube#commentListResponse",
        "items": [comment("a.3", "@z", "Hm.", parentId="a")],
    }
    result = load(write("a.json", {"items": items}), write("b.json", more))
    assert result.tree == [("v", None), ("a", "v"), ("a.1", "a"), ("a.2", "a.1"), ("a.3", "a")]
    assert (result.texts[1], result.posts[1].author) == ("It's bad.\nClose it.", "ida")


def test_youtube_takeout(write, load):
    rows = [
        "Comment ID,Channel ID,Comment Create Timestamp,Parent Comment ID,Video ID,Comment Text",
        'a,UC1,2025-01-01T10:00:00+00:00,,v,"{""text"":""Close it.""},{""text"":""\\nNow.""}"',
        'a.1,UC2,2025-01-01T11:00:00+00:00,a,v,"{""takeoutSegments"":[{""text"":""No.""}]}"',
        "a.2,UC1,2025-01-01T12:00:00+00:00,a,v,12",
    ]
    result = load(write("comments.csv", "\n".join(rows)))
    assert result.tree == [("v", None), ("a", "v"), ("a.1", "a"), ("a.2", "a")]
    assert result.texts == ["", "Close it.\nNow.", "No.", "12"]
    assert result.by_id["a.1"].author == "UC2"


def test_youtube_comment_downloader(write, load):
    rows = [{"cid": id, "text": "No.", "votes": "2", "time": "a day ago"} for id in ("a", "a.1")]
    assert load(write("a.jsonl", rows)).tree == [("a", None), ("a.1", "a")]
