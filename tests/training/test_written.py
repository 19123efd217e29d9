"""The written replies, as training threads."""

from collections import defaultdict

from scripts.corpora import written
from spacy_argthread import Thread
from spacy_argthread.lang import LANGUAGES

from ..helpers import ROOT


def test_each_text_has_one_side_and_each_language_every_kind():
    sides, of_language = defaultdict(set), defaultdict(set)
    for thread in written.convert(ROOT / written.REPLIES):
        assert Thread.from_dict(thread.to_dict()) == thread
        for post in thread.posts[1:]:
            claim = post.sentences[0]
            side = claim.link.label if claim.link else claim.role
            sides[post.text[claim.start : claim.end]].add(side)
            of_language[thread.meta["lang"]].add(side)
    assert all(len(own) == 1 for own in sides.values())
    assert (sides["Bad idea."], sides["Why not?"]) == ({"attack"}, {"support"})
    assert of_language == {code: {"support", "attack", None, "none"} for code in LANGUAGES}
