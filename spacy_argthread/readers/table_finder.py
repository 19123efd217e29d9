"""The tables in a file, for the readers that take sheets and JSON alike."""

from __future__ import annotations

from .json_tables import json_table
from .run import Run
from .sheet_tables import sheet_tables
from .sources import Source
from .table import Table


def find_tables(source: Source, run: Run) -> list[Table]:
    return [json_table(source, run)] if source.container == "json" else sheet_tables(source, run)
