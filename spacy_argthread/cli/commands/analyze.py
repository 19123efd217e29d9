"""`argthread analyze`: the main job."""

from __future__ import annotations

import sys

from .. import tree
from ..analysis import Analysis
from ..edits import Edits
from ..inputs import Inputs
from ..long_runs import Engine, LongRuns, run_into
from ..outputs import Outputs


def analyze(
    inputs: Inputs, outputs: Outputs, analysis: Analysis, edits: Edits, long_runs: LongRuns
) -> None:
    """Find the claims, premises and links in threads.

    Writes thread JSONL to a file or a pipe, and shows a coloured tree on a terminal.
    """
    long_runs.check(edits)
    if long_runs.engine == Engine.RAY:
        long_runs.run_on_ray(inputs, outputs, analysis)
        return inputs.finish()
    outputs.check()
    if journal := long_runs.journal(inputs, outputs, analysis.min_score):
        run_into(journal, inputs, analysis, edits)
    else:
        shown = outputs.output is None and sys.stdout.isatty()
        write = tree.show if outputs.wants_tree else outputs.write
        write(edits.apply(analysis.run(inputs, shown=shown)))
    inputs.finish()
