import pytest

from scripts.corpora.microtexts import convert
from spacy_argthread import ArgthreadError

from .tiny import write_microtexts


def test_edges_to_edges_become_links_to_segments(tmp_path):
    first, second = convert(write_microtexts(tmp_path, ["parks", None]))
    (post,) = first.posts
    found = [
        (post.text[s.start : s.end], s.role, s.link and (s.link.sentence, s.link.label))
        for s in post.sentences
    ]
    assert found == [
        ("Parks cost money,", "premise", (3, "attack")),
        ("but the café pays for that", "premise", (0, "attack")),
        ("and so does the pool.", "premise", (0, "attack")),
        ("Keep the park open for all of us.", "claim", None),
        ("Children play there every single day.", "premise", (3, "support")),
    ]
    assert (first.meta["group"], second.meta["group"]) == ("parks", "micro_1")


@pytest.mark.parametrize(
    ("old", "new"), [("</arggraph>", ""), ('trg="c1"', 'trg="c9"'), ('trg="c2"', 'trg="c3"')]
)
def test_a_broken_file_is_named(tmp_path, old, new):
    (path,) = write_microtexts(tmp_path, ["parks"]).rglob("*.xml")
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(ArgthreadError, match=r"micro_0\.xml .* is no argument graph"):
        convert(tmp_path)


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(ArgthreadError, match="holds no microtexts"):
        convert(tmp_path)
