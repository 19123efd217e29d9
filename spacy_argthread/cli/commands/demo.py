"""`argthread demo`: the bundled sample, analysed."""

from __future__ import annotations

import json
from pathlib import Path

from ...thread import Thread
from .. import messages, tree
from ..analysis import Analysis
from ..outputs import Outputs

SAMPLE = Path(__file__).parents[2] / "data" / "demo" / "en.json"


def demo(outputs: Outputs, analysis: Analysis) -> None:
    """Analyse the bundled sample, an invented civic thread, and show the result."""
    outputs.check()
    thread = Thread.from_dict(json.loads(SAMPLE.read_text(encoding="utf-8")))
    threads = list(analysis.analyse([thread]))
    if outputs.output is None and outputs.to is None:
        tree.show(threads)
    else:
        outputs.write(threads)
    messages.say(
        f"This thread is invented. Its labels are {analysis.model}'s own, mistakes included; "
        "a percentage is a link's probability.\nTry your own: argthread analyze FILE"
    )
