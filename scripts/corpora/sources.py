"""Reading a corpus's files from its archive or its unpacked folder."""

from __future__ import annotations

import hashlib
import json
import lzma
import re
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from spacy_argthread.errors import ArgthreadError

CHECKSUMS = Path("corpus/checksums.json")  # in the project's folder


def find_corpus(name: str, folders: list[Path]) -> Path:
    for folder in folders:
        for path in (folder / name, folder / f"{name}.tar.xz", folder / f"{name}.tar"):
            if path.exists():
                return path
    raise ArgthreadError(
        f"the {name} corpus is not in {' or '.join(map(str, folders))}. Run `spacy project "
        "assets`, with `--vars.corpora FOLDER` if you have a copy"
    )


def read_files(source: Path, pattern: str) -> dict[str, bytes]:
    """The files whose paths end in `pattern`, by that end. Nothing is unpacked to disk."""
    ending = re.compile(f"(?:^|/)({pattern})$")
    if source.is_dir():
        matches = ((path, ending.search(path.as_posix())) for path in source.rglob("*"))
        return dict(sorted((match[1], path.read_bytes()) for path, match in matches if match))
    found = {}
    try:
        with tarfile.open(source) as archive:
            for member in archive:
                if (match := ending.search(member.name)) and (file := archive.extractfile(member)):
                    found[match[1]] = file.read()
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise ArgthreadError(f"{source} is not a whole tar archive: {error}") from error
    return dict(sorted(found.items()))


def read_lines(source: Path, pattern: str) -> Iterator[Any]:
    """The records of the JSONL files whose paths end in `pattern`."""
    for data in read_files(source, pattern).values():
        yield from (json.loads(line) for line in data.splitlines() if line.strip())


def checksum(source: Path, pattern: str) -> str:
    """Of the files that are used. An archive's own bytes change when its host compresses anew."""
    digest = hashlib.sha256()
    for name, data in read_files(source, pattern).items():
        digest.update(name.encode() + hashlib.sha256(data).digest())
    return digest.hexdigest()
