import pytest

from spacy_argthread import ThreadWarning

URL = "https://town.example/processes/p/f/1/proposals/7"
DECIDIM = f"""id;created_at;body;locale;author/id;author/name;alignment;depth;commentable_id;\
commentable_type;root_commentable_url
7;2024-05-01 09:00:00 UTC;"Yes, a < b.
<a href=""https://a.example"">Proof</a>";en;5;resident_1;1;0;7;Decidim::Proposals::Proposal;{URL}
8;2024-05-01 12:00:00 +0200;gid://town/Decidim::User/5, no. gid://town/Decidim::Hashtag/3/roads;\
en;6;resident_2;-1;1;7;Decidim::Comments::Comment;{URL}
9;2024-05-02 09:00:00 UTC;"";en;6;resident_2;0;1;2;Decidim::Comments::Comment;{URL}
"""


def test_decidim(write, load):
    result = load(write("comments.csv", DECIDIM))
    assert (result.formats, result.threads[0].id) == ({"decidim"}, URL)
    root = "proposals-7"
    assert result.tree == [(root, None), ("7", root), ("8", "7"), ("2", root), ("9", "2")]
    assert [p.id for p in result.posts if p.meta.get("placeholder")] == [root, "2"]
    assert result.by_id["7"].text == "Yes, a < b.\nProof (https://a.example)"
    reply = result.by_id["8"]
    assert (reply.text, reply.time) == ("@resident_1, no. #roads", "2024-05-01T10:00:00Z")
    assert reply.meta["alignment"] == -1
    assert (result.receipt.posts, result.receipt.orphaned, result.receipt.deleted) == (3, 2, 1)


def test_decidim_proposals_open_their_threads(write, load):
    proposals = (
        "id;component/id;title/ca;title/en;body/ca;body/en;comments;url\n"
        f"7;1;;Road;;<p>Close it.</p><p>Now.</p>;5;{URL}?locale=en\n"
    )
    result = load(write("comments.csv", DECIDIM), write("proposals.csv", proposals))
    assert (len(result.threads), result.texts[0]) == (1, "Road\n\nClose it.\n\nNow.")
    assert result.receipt.declared_missing == 2


def test_decidim_json(write, load):
    comment = {
        **{"id": 1, "body": {"es": "Sí.", "machine_translations": {"en": "Yes."}}},
        **{"author": {"id": 5, "name": "resident_1"}, "commentable_id": 7},
        **{"commentable_type": "Decidim::Debates::Debate", "root_commentable_url": URL},
    }
    post = load(write("a.json", [comment])).by_id["1"]
    assert (post.text, post.author, post.parent) == ("Sí.", "resident_1", "proposals-7")


def test_consul_dump_in_two_files(write, load):
    comments = write(
        "comments.csv",
        ",id,parentId,proposalId,userId,date,time,text,numVotes\n"
        "0,7,-1,7,11,2015-09-15,0 days 10:50:19,Yes.,1\n"
        "1,8,7,7,12,2015-09-15,0 days 11:07:10,No.,0\n"
        "2,9,-1,3,12,2015-09-16,0 days 11:07:10,Maybe.,0\n",
    )
    proposals = write(
        "proposals.csv",
        ",id,title,userId,date,summary,text,numComments,numSupports\n"
        "0,7,Road,10,2015-09-14,Close it.,It is unsafe.,3,60\n",
    )
    result = load(comments, proposals)
    assert result.tree == [
        *[("proposal-7", None), ("7", "proposal-7"), ("8", "7")],
        *[("proposal-3", None), ("9", "proposal-3")],
    ]
    assert result.texts[0] == "Road\n\nClose it.\n\nIt is unsafe."
    assert (result.by_id["7"].time, result.by_id["7"].meta) == (
        "2015-09-15T10:50:19Z",
        {"numVotes": 1},
    )
    assert (result.receipt.posts, result.receipt.declared_missing) == (4, 1)


def test_consul_open_data(write, load):
    text = (
        "id;commentable_id;commentable_type;body;created_at;cached_votes_total;ancestry\n"
        "1;4;Debate;Yes.;15/09/2015 10;2;\n2;4;Debate;No.;16/09/2015 11;0;1\n"
        "3;4;Debate;Why?;01/10/2015 12;0;1/2\n"
    )
    result = load(write("comments.csv", text))
    assert result.tree[1:] == [("1", "debate-4"), ("2", "1"), ("3", "2")]
    assert result.by_id["3"].time == "2015-10-01T12:00:00Z"


def test_consul_exports_in_one_folder(write, load, tmp_path):
    def comment(id, kind):
        return {"id": id, "commentable_id": 7, "commentable_type": kind, "body": "No."}

    opener = {"id": 7, "title": "Road", "description": "<p>Close it.</p>"}
    write("comments.json", [comment(1, "Proposal"), comment(2, "Budget::Investment")])
    write("proposals.json", [opener | {"summary": "Safety."}])
    write("budget_investments.json", [opener])
    write("ml_comments_summaries_proposals.json", [comment(9, "Proposal")])
    result = load(tmp_path)
    assert result.tree == [
        *[("budget::investment-7", None), ("2", "budget::investment-7")],
        *[("proposal-7", None), ("1", "proposal-7")],
    ]
    assert (result.texts[0], result.receipt.placeholders) == ("Road\n\nClose it.", 0)


def test_consul_api_and_admin_sheet(write, load):
    replies = [{"id": "1", "body": "Yes."}, {"id": "2", "body": "No.", "ancestry": "1"}]
    proposal = {"id": "7", "title": "Road", "public_author": {"username": "resident_1"}}
    proposal["comments"] = {"edges": [{"node": reply} for reply in replies]}
    result = load(write("a.json", {"data": {"proposals": {"edges": [{"node": proposal}]}}}))
    assert result.tree == [("proposal-7", None), ("1", "proposal-7"), ("2", "1")]
    assert result.posts[0].author == "resident_1"
    (post,) = load(write("a.csv", "ID,Proposal,Author,Summary\n7,Road,ana,Close it.\n")).posts
    assert (post.id, post.author, post.text) == ("proposal-7", "ana", "Road\n\nClose it.")


def test_regulations_bulk_download(write, load):
    text = (
        "Document ID,Docket ID,Document Type,Posted Date,Is Withdrawn?,Title,"
        "Comment on Document ID,First Name,Last Name,Organization Name,Comment\n"
        "A-1-1,A-1,Proposed Rule,2025-03-06T05:00Z,false,Hours,,,,,\n"
        "A-1-2,A-1,Supporting & Related Material,,false,Costs,,,,,\n"
        "A-1-3,A-1,Public Submission,,false,Comment from Ida Vole,A-1-1,Ida,Vole,,1 < 2 &amp; 3\n"
        "A-1-4,A-1,Public Submission,,false,Comment submitted by J. Newt,A-1-1,,,,See attached\n"
        "A-1-5,A-1,Public Submission,,false,Comment on FR Doc,A-1-1,,,Acme,No.\n"
        "A-1-6,A-1,Public Submission,,true,Comment from Anonymous,A-1-1,Anonymous,Anonymous,,\n"
    )
    with pytest.warns(ThreadWarning) as caught:
        result = load(write("a.csv", text))
    assert [str(warning.message)[-30:] for warning in caught] == [
        "read (see meta.attachments): 1",
        "nt, and so are not analysed: 1",
        " no comment here is on them: 1",
    ]
    assert [post.author for post in result.posts] == [None, "Ida Vole", "J. Newt", "Acme", None]
    assert (result.texts[:2], result.receipt.deleted) == (["Hours", "1 < 2 & 3"], 1)
    assert "Vole" not in str(result.by_id["A-1-3"].meta)


@pytest.mark.parametrize(
    ("title", "author"),
    [
        ("Ida Vole - Comments", "Ida Vole"),
        ("Comment (12) of Ida Vole on Opening Hours", "Ida Vole"),
        ("Wren-Vole, Ida M.", "Wren-Vole, Ida M."),
        ("Comment from Vole, Ida, A-1", "Vole, Ida"),
        ("Comment\xa0from\xa0Ida\nVole", "Ida Vole"),
        ("Jon Newt", "Jon Newt"),
        ("Opening Hours", None),
        ("Comments of concern", None),
        ("Hours, fees and parking", None),
    ],
)
def test_a_regulations_title_names_the_commenter(write, load, title, author):
    about = {"docketId": "A-1", "title": title, "comment": "Keep the Opening Hours.\nJon Newt"}
    path = write("a.json", {"data": {"id": "A-1-3", "type": "comments", "attributes": about}})
    assert load(path).posts[-1].author == author


@pytest.mark.parametrize(
    ("text", "is_analysed"),
    [
        ("See attached file(s)", False),
        ("Please find our comments attached. Thank you!", False),
        ("", False),
        ("See attached. I oppose it.", True),
        ("The rule is too strict.", True),
    ],
)
@pytest.mark.parametrize("kind", ["csv", "json"])
def test_attachments_are_never_passed_over_in_silence(write, load, kind, text, is_analysed):
    files = '"https://a.example/1.pdf,https://a.example/2.pdf"'
    record = {"id": "A-1-3", "type": "comments", "attributes": {"docketId": "A-1", "comment": text}}
    content = {
        "csv": f"ID,Comment on Document ID,Comment,Attachment Files\nA-1-3,,{text},{files}\n",
        "json": {"data": record | {"relationships": {"attachments": {"data": [{}, {}]}}}},
    }[kind]
    with pytest.warns(ThreadWarning, match="attachment"):
        result = load(write(f"a.{kind}", content))
    (post,) = result.posts
    assert (post.meta["attachments"], post.is_skipped) == (2, not is_analysed)
    assert "1 with attachments (not read)" in result.receipt.summary()


def test_a_mass_campaign_is_counted_once_and_says_so(write, load):
    text = "Document ID,Comment on Document ID,Comment,Duplicate Comments\nA-1-3,,No.,5210\n"
    with pytest.warns(ThreadWarning, match="stand for several copies, and are counted once: 1"):
        assert load(write("a.csv", text)).posts[0].meta == {"Duplicate Comments": 5210}


def test_a_regulations_list_has_no_text_and_says_so(write, load):
    about = {"agencyId": "A", "documentType": "Public Submission", "title": "Comment from Ida"}
    path = write("a.json", {"data": [{"id": "A-1-3", "type": "comments", "attributes": about}]})
    with pytest.warns(ThreadWarning, match="/v4/comments/ID"):
        assert "holds no posts" in load(path).errors[0]


def test_polis_export_folder(write, load, tmp_path):
    write(
        "comments.csv",
        "timestamp,datetime,comment-id,author-id,agrees,disagrees,moderated,comment-body\n"
        "1403067224363,Wed Jun 18 11:53:44 WIB 2014,0,0,38,18,-1,Raise it.\n",
    )
    write(
        "summary.csv", "topic,Wages\nconversation-description,How do you think it will go here?\n"
    )
    write("comment-groups.csv", "comment-id,comment,total-votes\n0,Raise it.,56\n")
    write("votes.csv", "timestamp,datetime,comment-id,voter-id,vote\n1,Wed,0,0,1\n")
    assert load(*tmp_path.iterdir()).texts == ["Raise it."]
    result = load(tmp_path)
    assert result.threads[0].meta["title"] == "Wages"
    (post,) = result.posts
    assert (post.id, post.author, post.time) == ("0", "0", "2014-06-18T04:53:44Z")
    assert post.meta == {"agrees": 38, "disagrees": 18, "moderated": -1}
    assert (result.formats, result.errors) == ({"polis"}, [])
