import html
import re

import pytest
import spacy
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import spacy_argthread
from spacy_argthread.doc import make_labelled_doc


def test_a_doc_renders_as_a_frame_or_a_page(debate):
    doc = make_labelled_doc(spacy.blank("en"), debate)
    frame = spacy_argthread.render(doc, height=300)
    assert "height: 300px" in frame
    inner = html.unescape(re.search('srcdoc="([^"]*)"', frame)[1])
    assert "Children 😀 cross it every day." in inner
    assert spacy_argthread.render([doc], page=True) == spacy_argthread.render(debate, page=True)


def test_a_notebook_displays_it(debate, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    shell = InteractiveShell.instance()
    try:
        assert isinstance(spacy_argthread.render(debate), str)
        shell.kernel = object()
        with capture_output() as captured:
            assert spacy_argthread.render(debate) is None
        expected = spacy_argthread.render(debate, jupyter=False)
        assert [output.data["text/html"] for output in captured.outputs] == [expected]
    finally:
        shell.restore_sys_module_state()
        InteractiveShell.clear_instance()


@pytest.mark.parametrize("wrong", ["Close the road.", [{"text": "Close the road."}], None])
def test_unanalysed_input_is_refused(wrong):
    with pytest.raises(spacy_argthread.ArgthreadError, match=r"render\(nlp\(posts\)\)"):
        spacy_argthread.render(wrong)
