"""Finding a pretrained model's files: in a folder, in the Hugging Face cache, or on the hub."""

from __future__ import annotations

import sys
from pathlib import Path

REVISIONS = {
    "FacebookAI/roberta-base": "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "FacebookAI/xlm-roberta-base": "e73636d4f797dec63c3081bb6ed5c7b0bb3f2089",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7": (
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce"
    ),
}
# A model has one file of each kind. The weights come last, so a model that has them is whole.
FILES = {
    "settings": ("config.json",),
    "tokenizer": ("tokenizer.json", "vocab.txt", "vocab.json", "sentencepiece.bpe.model"),
    "weights": ("model.safetensors", "pytorch_model.bin"),
}
_BESIDE_VOCABULARIES = ("tokenizer_config.json", "merges.txt")


def find_file(folder: Path, kind: str) -> Path | None:
    return next((folder / name for name in FILES[kind] if (folder / name).is_file()), None)


def is_cached(name: str) -> bool:
    """Whether the model can be loaded with no download."""
    return local_folder(name) is not None


def local_folder(name: str) -> Path | None:
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import try_to_load_from_cache

    try:
        config = try_to_load_from_cache(name, "config.json", revision=REVISIONS.get(name))
    except ValueError:  # neither a folder nor a name on the hub
        return None
    if isinstance(config, str) and all(find_file(Path(config).parent, kind) for kind in FILES):
        return Path(config).parent
    return None


def download(name: str) -> Path:
    """Files go by name, since some mirrors cannot list them. The hub's client retries."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    folder = Path(hf_hub_download(name, "config.json", revision=REVISIONS.get(name))).parent
    print(f"downloading {name} from the Hugging Face hub, for later runs too", file=sys.stderr)

    def fetch(file: str) -> bool:
        try:
            return bool(hf_hub_download(name, file, revision=REVISIONS.get(name)))
        except RemoteEntryNotFoundError:
            return False

    if next(filter(fetch, FILES["tokenizer"]), None) != "tokenizer.json":
        for file in _BESIDE_VOCABULARIES:
            fetch(file)
    any(map(fetch, FILES["weights"]))
    return folder
