from pathlib import PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_argthread.workbench.store import File
from spacy_argthread.workbench.uploads import safely_named

PIECES = ["..", ".", "/", "\\", "a", "A", "C:", "~", " ", "\x00", ".txt", "é" * 200]


def named(*names):
    return [file.name for file in safely_named(File(name, b"") for name in names)]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["../../notes.csv"], ["notes.csv"]),
        (["C:\\Users\\ann\\意見.xlsx"], ["意見.xlsx"]),
        (["nul.csv"], ["_nul.csv"]),
        (["post/a.txt", "post/late/a.txt"], ["post/a.txt", "post/late/a.txt"]),
        (["a.txt", "A.txt"], ["files/a.txt", "files/A (2).txt"]),
    ],
)
def test_names_keep_what_readers_need(names, expected):
    assert named(*names) == expected


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), min_size=1, max_size=4))
def test_no_name_leaves_the_folder_or_meets_another(names):
    paths = [PurePosixPath(name.casefold()) for name in named(*names)]
    assert len(set(paths)) == len(names)
    assert not set(paths) & {folder for path in paths for folder in path.parents}
    for path in paths:
        assert not PureWindowsPath(path).anchor
        assert all(part != ".." and len(part.encode()) < 255 for part in path.parts)
