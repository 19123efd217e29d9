"""The tables in a file, for the readers that take sheets and JSON alike."""

from __future__ import annotations

from ...io.sources import Source
from ..run import Run
from .headers import sheet_tables
from .json_tables import json_table
from .table import Table


def find_tables(source: Source, run: Run) -> list[Table]:
    return [json_table(source, run)] if source.container == "json" else sheet_tables(source, run)
