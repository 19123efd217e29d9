"""`argthread convert`: any supported input as threads, with no model."""

from __future__ import annotations

from ..edits import Edits
from ..inputs import Inputs
from ..outputs import Outputs


def convert(inputs: Inputs, outputs: Outputs, edits: Edits) -> None:
    """Read any supported input and write it as thread JSONL, or another format. No model is run."""
    outputs.check()
    outputs.write(edits.apply(inputs.threads()))
    inputs.finish()
