"""Surveys: tables with a row for each respondent, and a thread for each open question."""

from __future__ import annotations

from collections.abc import Iterator

from ...io.sources import Source
from ...thread import Thread
from ..run import Run
from ..tabular import generic
from ..tabular.columns import Columns
from ..tabular.survey_tools import with_tool
from ..tabular.table import Table


def matches_table(table: Table) -> bool:
    return Columns(with_tool(table), {}).is_survey


def read(source: Source, run: Run) -> Iterator[Thread]:
    return generic.read(source, run, as_survey=True)
