"""`argthread analyze`: the main job."""

from __future__ import annotations

import sys

from .. import tree
from ..analysis import Analysis
from ..edits import Edits
from ..inputs import Inputs
from ..outputs import Outputs


def analyze(inputs: Inputs, outputs: Outputs, analysis: Analysis, edits: Edits) -> None:
    """Find the claims, premises and links in threads.

    Writes thread JSONL to a file or a pipe, and shows a coloured tree on a terminal.
    """
    outputs.check()
    threads = edits.apply(
        analysis.run(inputs, shown=outputs.output is None and sys.stdout.isatty())
    )
    if outputs.wants_tree:
        tree.show(threads)
    else:
        outputs.write(threads)
    inputs.finish()
