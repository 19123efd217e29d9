"""What a run leaves out in order to start sooner."""

import subprocess
import sys

import pytest
import spacy

from spacy_argthread import to_dict
from spacy_argthread.loading import load_for_analysis

from ..helpers import POSTS


def test_a_pipeline_for_analysis_reads_alike_and_leaves_spacy_as_it_was(en_sm):
    assert to_dict(load_for_analysis("en_sm")(POSTS)) == to_dict(en_sm(POSTS))
    assert spacy.blank("en").has_factory("transformer")


@pytest.mark.slow
def test_a_small_pipeline_imports_no_transformer_library():
    program = (
        "import sys; from spacy_argthread import Post, Thread;"
        "from spacy_argthread.running.analyzer import Analyzer;"
        "Analyzer('sm')([Thread([Post('Close the road.')])]);"
        "print(*{'transformers', 'huggingface_hub', 'onnx', 'onnxruntime'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert not done.stdout.strip()
