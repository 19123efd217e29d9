import bz2
import gzip
import io
import lzma
import zipfile

import pytest
from xopen import zstd

LINES = b"".join(b'{"id": "t%d", "posts": [{"text": "Close it."}]}\n' % i for i in range(3))
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


@pytest.mark.parametrize("suffix", PACKERS)
def test_compressed_files_are_read_whatever_their_name(write, load, suffix):
    packed = PACKERS[suffix](LINES)
    assert len(load(write(f"a.jsonl.{suffix}", packed), write("b", packed * 2)).threads) == 9


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_truncated_archive_says_so(write, load, suffix):
    (error,) = load(write(f"a.jsonl.{suffix}", PACKERS[suffix](LINES)[:-9])).errors
    assert "truncated" in error


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("unpacked.jsonl.gz", LINES),
        ("other.jsonl.gz", zstd.compress(LINES)),
        ("pzstd.jsonl.zst", b"\x50\x2a\x4d\x18\4\0\0\0size" + zstd.compress(LINES)),
    ],
    ids=["unpacked", "misnamed", "pzstd"],
)
def test_the_content_says_how_a_file_is_compressed(write, load, name, content):
    assert len(load(write(name, content)).threads) == 3


def test_zstd_with_the_window_of_reddit_dumps(write, load):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 20})
    frame = bytearray(packer.compress(LINES) + packer.flush())
    frame[5] = (31 - 10) << 3  # the frame header's window descriptor
    assert len(load(write("RC_2020-01.zst", bytes(frame))).threads) == 3


@pytest.mark.parametrize(
    ("start", "filler"), [(b"", b" "), (b'{"posts": "', b"a"), (b"text\n", b"a")]
)
def test_a_decompression_bomb_is_refused(write, load, start, filler):
    name = "a.csv.zst" if start == b"text\n" else "a.json.zst"
    result = load(write(name, zstd.compress(start + filler * 40_000_000)))
    assert ["decompression bomb" in error for error in result.errors] == [True]


def test_a_workbook_bomb_is_refused(write, load):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * 40_000_000)
    assert "decompression bomb" in load(write("a.xlsx", content.getvalue())).errors[0]


@pytest.mark.parametrize("depth", [850, 100_000])
def test_absurd_nesting_is_refused(write, load, depth):
    deep = b'{"posts": [], "meta": {"a": ' + b"[" * depth + b"]" * depth + b"}}\n"
    result = load(write("a.jsonl", deep + LINES))
    assert len(result.threads) == 3
    assert "limit of 800 levels" in result.errors[0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"%PDF-1.7", "PDF"),
        ("a.xls", b"\xd0\xcf\x11\xe0\xa1", "save it as XLSX"),
        ("a.json", b"<!DOCTYPE html><p>Too many requests", "HTML"),
        ("a.bin", bytes(range(256)), "binary"),
        ("a.xlsx", b"PK\x03\x04abc", "truncated"),
        ("a.yaml", b"posts:\n- a\n", "unknown format"),
        ("a.json", b'{"count": 4}', "no column"),
        ("a.json", b'{"message": "Too Many Requests", "error": 429}', "server's error"),
        ("a.spacy", b"not one", "DocBin"),
    ],
)
def test_an_unknown_file_names_the_cause(write, load, name, content, cause):
    result = load(path := write(name, content))
    (error,) = result.errors
    assert error.startswith(str(path))
    assert cause in error


def test_a_folder_is_read_in_natural_order_and_other_files_are_listed(write, load, tmp_path):
    for name in ("p10.txt", "p2.txt", "sub/p1.txt", ".hidden.txt", "README.md"):
        write(name, name)
    write("logo.png", b"\x89PNG....")
    write("totals.csv", "ward,votes\n1,20\n")
    result = load(tmp_path, tmp_path / "p2.txt")
    assert (result.texts, result.errors) == (["p2.txt", "p10.txt", "sub/p1.txt"], [])
    assert len(result.receipt.skipped) == 3


def test_utf8_after_a_long_ascii_start(write, load):
    filler = [{"posts": [{"text": "a" * 100_000}]}] * 12
    for n_ascii in (5, 12):
        path = write("a.jsonl", [*filler[:n_ascii], {"posts": [{"text": "It’s"}]}])
        assert load(path).texts[-1] == "It’s"


def test_a_given_encoding_is_obeyed_and_a_wrong_one_is_named(write, load):
    path = write("a.csv", "text\nЗакрыть дорогу\n", "cp1251")
    assert load(path, encoding="cp1251").texts == ["Закрыть дорогу"]
    assert "--encoding" in load(path, encoding="utf-8").errors[0]
