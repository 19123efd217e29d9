"""Exporting a sheet and editing it as an analyst would."""

import csv

import openpyxl

from spacy_argthread.cli.outputs import Outputs


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def write_csv(path, rows, *, encoding="utf-8", **dialect):
    with path.open("w", encoding=encoding, errors="replace", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path


def edited(path, threads, changes):
    """Export to `path`, then set the cells in {row: {column: value}}. None deletes a CSV row."""
    path.unlink(missing_ok=True)
    Outputs(path).write(threads)
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        header = [cell.value for cell in book.active[1]]
        for row, cells in changes.items():
            for column, value in cells.items():
                book.active.cell(row, header.index(column) + 1).value = value
        book.save(path)
        return path
    rows = [(row, changes.get(int(row["row"]), {})) for row in read_csv(path)]
    return write_csv(path, [row | cells for row, cells in rows if cells is not None])
