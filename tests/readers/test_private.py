"""Private content is left out and counted, people are told apart, and missing pages are noticed."""

import json

import pytest

from spacy_argthread import ThreadWarning
from spacy_argthread.thread.subject import opening_post

SECRET = "Between us."


def slack(n, text, **more):
    return {"type": "message", "user": "U1", "ts": f"174000000{n}.000100", "text": text, **more}


def status(id, parent, text, **more):
    return {"id": id, "in_reply_to_id": parent, "content": text, "account": {"acct": "a"}, **more}


def note(id, text, to, actor="https://a.example/users/ida"):
    return {"object": {"id": id, "content": text, "attributedTo": actor, "to": to}}


def discourse(number, text, **more):
    return {"id": number, "topic_id": 7, "post_number": number, "cooked": text, **more}


def discord(id, text, account="a"):
    return {"id": id, "content": text, "author": {"name": "Alex", "id": account}}


def telegram(kind, text, id=1, **more):
    message = {"id": id, "type": "message", "from": "Ida", "from_id": "user1", "text": text}
    return {"id": 5, "name": "Chat", "type": kind, "messages": [message | more]}


def youtube(id, text, **more):
    snippet = {"videoId": "v", "textOriginal": text, "authorDisplayName": "Alex", **more}
    return {"kind": "youtube#comment", "id": id, "snippet": snippet}


def mail(id, sender, text, header=""):
    return f"From x Mon Mar 3 10:00:00 2025\nFrom: {sender}\nMessage-ID: <{id}>\n{header}\n{text}\n"


PUBLIC = "https://www.w3.org/ns/activitystreams#Public"
GITHUB = {"user": {"login": "ida"}, "author_association": "NONE"}
PRIVATE = {
    "slackdump direct": {"channel_id": "D0EXAMPLE3", "name": "", "messages": [slack(1, SECRET)]},
    "slackdump group": {"channel_id": "C1", "name": "mpdm-a--b-1", "messages": [slack(1, SECRET)]},
    "slack event": [slack(1, SECRET, channel_type="im")],
    "followers only": [status("1", None, SECRET, visibility="private")],
    "outbox": {"orderedItems": [note("1", SECRET, ["https://a.example/users/ida/followers"])]},
    "discourse message": {
        **{"id": 7, "title": SECRET, "archetype": "private_message"},
        "post_stream": {"posts": [discourse(1, SECRET)]},
    },
    "discourse list": {"private_posts": [discourse(1, SECRET)]},
    **{
        f"discord {kind}": {
            "guild": {},
            "channel": {"type": kind},
            "messages": [discord(1, SECRET)],
        }
        for kind in ("DirectTextChat", "DirectGroupTextChat", "GuildPrivateThread")
    },
    "telegram": telegram("personal_chat", SECRET),
    "telegram account": {"chats": {"list": [telegram("private_group", SECRET)]}},
    "bluesky": {"messages": [{"id": "1", "rev": "1", "text": SECRET, "sender": {"did": "d"}}]},
    "reddit": {"kind": "t4", "data": {"id": "a", "dest": "ida", "body": SECRET}},
    "youtube": youtube("a", SECRET, moderationStatus="heldForReview"),
    "github": {"id": 1, "body": SECRET, "state": "PENDING", **GITHUB},
    "feedback": {"id": 1, "feedback": SECRET, "dateFeedback": None, "status": "UNPUBLISHED"},
    "mail": mail(1, "Ida <a@example.org>", SECRET, "Sensitivity: Private\n"),
    "zoom": f"18:02:11 From Ida to Tom(Direct Message):\n\t{SECRET}\n",
    "zoom webinar": f"18:02:11 From Ida to Hosts and panelists:\n\t{SECRET}\n",
    "zoom recording": f"00:02:11\tIda to Tom (privately):\t{SECRET}\n",
    "zoom in 2020": f"18:02:11\t From  Ida  to  Tom(Privately) : {SECRET}\n",
}


def stored(result):
    return json.dumps([[t.to_dict() for t in result.threads], result.receipt.to_dict()])


@pytest.mark.parametrize("kind", PRIVATE)
def test_private_content_is_only_counted(write, load, kind):
    with pytest.warns(ThreadWarning, match="all the messages are private"):
        result = load(write("export", PRIVATE[kind]))
    assert (result.threads, result.errors, result.receipt.private) == ([], [], 1)


def test_public_replies_to_a_private_post_keep_their_place(write, load):
    statuses = [
        status("1", None, "Close it.", replies_count=0),
        status("2", "1", SECRET, visibility="direct", account={"acct": "hidden"}),
        status("3", "2", "No.", visibility="unlisted"),
    ]
    result = load(write("a.json", statuses))
    assert result.tree == [("1", None), ("2", "1"), ("3", "2")]
    assert (result.receipt.posts, result.receipt.private, result.receipt.orphaned) == (2, 1, 0)
    assert SECRET not in stored(result) and "hidden" not in stored(result)


def test_further_pages_of_a_private_topic_are_private(write, load):
    page = write("2.json", {"id": 7, "post_stream": {"posts": [discourse(2, SECRET)]}})
    with pytest.warns(ThreadWarning, match="private"):
        result = load(page, write("1.json", PRIVATE["discourse message"]))
    assert (result.threads, result.receipt.private) == ([], 2)


@pytest.mark.parametrize(
    ("lists", "folder"),
    [
        ({"groups.json": [{"id": "C2", "name": "staff"}]}, "staff"),
        ({"groups.json": [{"id": "C2", "name": "équipe"}]}, "├⌐quipe"),
        ({"groups.json": '[{"id": "C2", "na'}, "staff"),
        ({"channels.json": [{"name": "pool"}, {"name": "staff", "is_private": True}]}, "staff"),
        ({}, "D0EXAMPLE3"),
    ],
)
def test_private_slack_channels_and_their_files(write, load, tmp_path, lists, folder):
    for name, content in ({"channels.json": [{"name": "pool"}]} | lists).items():
        write(name, content)
    write("pool/2025-03-14.json", [slack(1, "Close it.")])
    write(f"{folder}/2025-03-14.json", [slack(2, SECRET)])
    write(f"{folder}/attachments/F1-notes.txt", SECRET)
    for result in (load(tmp_path), load(tmp_path / "pool", tmp_path / folder)):
        assert (result.texts, result.receipt.private) == (["Close it."], 1)


def test_a_telegram_group_that_was_exported_alone_is_read(write, load):
    assert load(write("result.json", telegram("private_supergroup", "No."))).texts == ["No."]


NAMESAKES = {
    "youtube": [youtube(i, "No.", authorChannelId={"value": id}) for i, id in enumerate("aba", 1)],
    "telegram": [
        telegram("public_supergroup", "No.", i, **{"from": "Alex", "from_id": id})
        for i, id in enumerate("aba", 1)
    ],
    "discord": {
        **{"guild": {}, "channel": {}},
        "messages": [discord(i, "No.", id) for i, id in enumerate("aba", 1)],
    },
    "outbox": [
        note(i, "No.", [PUBLIC], f"https://{site}.example/Alex") for i, site in enumerate("aba", 1)
    ],
    "mail": "".join(mail(i, f"Alex <{id}@example.org>", "No.") for i, id in enumerate("abA")),
}


@pytest.mark.parametrize("kind", NAMESAKES)
def test_namesakes_are_told_apart_by_their_accounts(write, load, kind):
    posts = load(write("export", NAMESAKES[kind])).posts
    assert [post.author for post in posts if post.text] == ["Alex", "Alex (2)", "Alex"]


def test_a_renamed_account_is_one_person_and_a_nameless_one_is_somebody(write, load):
    senders = [("Ida", "user1"), ("Ida V.", "user1"), (None, "user2"), ("🐸", "user3")]
    chats = [
        telegram("public_supergroup", "No.", i, **{"from": name, "from_id": id})
        for i, (name, id) in enumerate(senders, 1)
    ]
    assert [p.author for p in load(write("a.json", chats)).posts] == ["Ida", "Ida", "user2", "🐸"]


def test_people_who_write_through_one_form_stay_apart(write, load):
    names = ["Ida", "Tom", "Anonymous"]
    box = "".join(mail(name, f"{name} <form@example.org>", "No.") for name in names)
    assert [post.author for post in load(write("a.mbox", box)).posts] == ["Ida", "Tom", None]


def test_a_deleted_github_account_is_nobody(write, load):
    comment = GITHUB | {"id": 1, "body": "No.", "user": {"login": "ghost"}}
    assert load(write("a.json", [comment])).by_id["1"].author is None


@pytest.mark.parametrize(
    "content",
    [
        [slack(1, "I object."), slack(2, "I agree.", thread_ts="1740000001.000100")],
        [{"cid": id, "text": "I object.", "votes": "2"} for id in ("a", "a.1")],
    ],
)
def test_a_lone_top_comment_is_no_opening_post(write, load, content):
    (thread,) = load(write("a.json", content)).threads
    assert (thread.posts[1].parent, opening_post(thread)) == (thread.posts[0].id, None)


def answer(n, kind="answer_id"):
    return {"question_id": 1, kind: n, "owner": {}, "creation_date": 1740000000, "body": "No."}


def reddit(n):
    return {"kind": "t1", "data": {"id": f"c{n}", "link_id": "t3_s", "body": "No."}}


PAGES = {
    "stackexchange": lambda n, more: {"items": [answer(n + 1)], "has_more": more},
    "slack": lambda n, more: {"messages": [slack(n, "No.")], "has_more": more},
    "youtube": lambda n, more: (
        {"kind": "youtube#commentListResponse", "items": [youtube(n, "No.")]}
        | ({"nextPageToken": "x"} if more else {})
    ),
    "reddit": lambda n, more: {
        **{"kind": "Listing"},
        "data": {"after": "t1_x" if more else None, "children": [reddit(n)]},
    },
    "graphql": lambda n, more: {
        "data": {
            "comments": {
                "nodes": [{"id": n, "body": "No.", "authorAssociation": "NONE"}],
                "pageInfo": {"hasNextPage": more, "endCursor": "x"},
            }
        }
    },
    "algolia": lambda n, more: {
        "hits": [{"objectID": n + 1, "comment_text": "No.", "story_id": 1, "parent_id": 1}],
        **{"page": n - 1, "nbPages": 2},
    },
    "haveyoursay": lambda n, more: {
        "content": [{"id": n, "feedback": "No.", "dateFeedback": "2025/03/13 09:10:00"}],
        **{"number": n - 1, "totalPages": 2, "totalElements": 2},
    },
    "github search": lambda n, more: {
        "total_count": 2,
        "items": [{"id": n, "number": n, "title": "No.", **GITHUB}],
    },
    "unknown": lambda n, more: {
        "data": [{"id": n, "message": "No."}],
        "paging": {"cursors": {"after": "x"}} | ({"next": "https://a.example"} if more else {}),
    },
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", PAGES)
def test_one_page_is_incomplete_and_all_are_whole(write, load, kind):
    one, two = write("1.json", PAGES[kind](1, True)), write("2.json", PAGES[kind](2, False))
    with pytest.warns(ThreadWarning, match="more pages"):
        assert load(one).receipt.incomplete == [str(one)]
    whole = load(two, one).receipt
    assert (whole.posts, whole.incomplete, whole.declared_missing) == (2, [], 0)


def test_the_end_of_one_list_does_not_end_another(write, load):
    answers = write("a.json", {"items": [answer(2)], "has_more": True})
    comments = write("c.json", {"items": [answer(3, "comment_id")], "has_more": False})
    with pytest.warns(ThreadWarning, match="more pages"):
        assert load(answers, comments).receipt.incomplete == [str(answers)]


@pytest.mark.parametrize(
    "content",
    [
        [slack(1, "No.", reply_count=3)],
        {"feed": [{"post": {"uri": "at://a/1", "record": {"text": "No."}, "replyCount": 3}}]},
        {"items": [answer(1, "question_id") | {"answer_count": 1, "comment_count": 2}]},
    ],
)
def test_declared_replies(write, load, content):
    assert load(write("a.json", content)).receipt.declared_missing == 3
