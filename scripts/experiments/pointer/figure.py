"""The paper's figure 6: link F1 by the depth of the thread."""

from __future__ import annotations

from io import BytesIO
from math import nan

from matplotlib.figure import Figure

from .measures import depth_bins
from .tables import DEPTH_MODELS, Results

_PANELS = {"intra_f": "Links within a post (intra)", "inter_f": "Links between posts (inter)"}
# Okabe and Ito's colours, with markers that tell the lines apart in grey too.
_STYLES = [
    ("#0072B2", "o-"),
    ("#D55E00", "s-"),
    ("#009E73", "^-"),
    ("#CC79A7", "D-"),
    ("0.4", "x:"),
]


def draw_depths(results: Results) -> Figure | None:
    """None if there is nothing to draw: none of the models, or no thread with a reply."""
    styles = dict(zip(DEPTH_MODELS, _STYLES, strict=True))
    shown = {name: results[name] for name in DEPTH_MODELS if name in results}
    if not shown or not (bins := depth_bins(next(iter(shown.values())).gold)):
        return None
    figure = Figure(figsize=(9.6, 4), layout="constrained")
    for axes, (key, title) in zip(figure.subplots(1, 2), _PANELS.items(), strict=True):
        for name, result in shown.items():
            scores = [result.score(members)[key] for members in bins.values()]
            color, line = styles[name]
            percents = [nan if score is None else 100 * score for score in scores]
            axes.plot(percents, line, color=color, label=result.title, clip_on=False)
        axes.set_xticks(range(len(bins)), [f"{name}\nn = {len(bins[name])}" for name in bins])
        axes.set(title=title, xlabel="Depth of the thread", ylabel="F1 (%)", ylim=(0, None))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="0.9")
    figure.legend(handles=axes.lines, loc="outside lower center", ncols=len(shown), frameon=False)
    return figure


def as_png(figure: Figure) -> bytes:
    buffer = BytesIO()
    figure.savefig(buffer, format="png", dpi=130)
    return buffer.getvalue()
