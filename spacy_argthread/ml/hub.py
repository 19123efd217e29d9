"""Finding a pretrained encoder: in a folder, in the Hugging Face cache, or on the hub."""

from __future__ import annotations

import hashlib
import os
import sys
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..errors import ArgthreadError

ENCODER_VARIABLE = "ARGTHREAD_ENCODER"
# Of the encoders of pipelines that were saved with no fingerprint of their own
KNOWN_FINGERPRINTS = {
    "sentence-transformers/all-MiniLM-L6-v2": "db6b5f1be28fdd50",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": "80add3104416625c",
}
_TIMEOUT = 10  # seconds


@dataclass(frozen=True)
class BaseEncoder:
    """The pretrained encoder that a pipeline names. It is never stored with the pipeline."""

    name: str

    @property
    def source(self) -> str:
        return source_of(self.name)

    @property
    def transformer(self) -> Any:
        return load_encoder(self.source).transformer

    @property
    def tokenizer(self) -> Any:
        return load_encoder(self.source).tokenizer


def source_of(name: str) -> str:
    """What stands in for the encoder that a pipeline names."""
    return os.environ.get(ENCODER_VARIABLE) or name


def is_cached(name: str) -> bool:
    """Whether the encoder can be loaded with no download."""
    return _local_folder(name) is not None


@lru_cache(maxsize=2)
def load_encoder(name: str) -> Any:
    """Its `tokenizer` and `transformer`, frozen. The hub is asked only for what is not here."""
    from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
    from transformers.utils import logging

    bars, verbosity = logging.is_progress_bar_enabled(), logging.get_verbosity()
    try:
        folder = _local_folder(name) or _download(name)
        logging.disable_progress_bar()
        logging.set_verbosity_error()
        loaded = huggingface_from_pretrained(folder, {}, {})
    except Exception as error:  # the hub's client and the weights' readers share no base class
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ArgthreadError(
            f"cannot load the encoder {name}: {cause}\nIf the Hugging Face hub is out of reach, "
            f"copy that model to a folder and set {ENCODER_VARIABLE}=FOLDER, or use en_sm or "
            "ja_sm, which need no download"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
    if not hasattr(getattr(loaded.transformer, "encoder", None), "layer"):
        raise ArgthreadError(f"{name} is not an encoder of the BERT or RoBERTa kind")
    loaded.transformer.eval().requires_grad_(False)
    return loaded


def fingerprint(transformer: Any) -> str:
    """A digest of a few rows of each matrix. The pooler is left out: it may be random."""
    digest = hashlib.sha256()
    for part in (transformer.embeddings, transformer.encoder):
        for _, weight in sorted(part.named_parameters()):
            if weight.dim() == 2:
                digest.update(weight[:8].cpu().half().numpy().astype("<f2").tobytes())
    return digest.hexdigest()[:16]


def wrong_encoder(name: str, difference: str) -> ArgthreadError:
    if (source := source_of(name)) == name:
        return ArgthreadError(f"{name} is not the encoder that this pipeline needs: {difference}")
    return ArgthreadError(
        f"this pipeline needs the encoder {name}, but {ENCODER_VARIABLE} names {source}: "
        f"{difference}. Unset {ENCODER_VARIABLE}, or point it to a copy of {name}"
    )


def _local_folder(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache

    if Path(name).is_dir():
        return Path(name)
    try:
        found = [
            try_to_load_from_cache(name, file)
            for file in ("config.json", "model.safetensors", "tokenizer.json", "vocab.txt")
        ]
    except ValueError:  # neither a folder nor a name on the hub
        return None
    config, weights, *tokenizers = (isinstance(path, str) for path in found)
    return Path(str(found[0])).parent if config and weights and any(tokenizers) else None


def _download(name: str) -> str:
    """The weights, with progress. Files go by name, since some mirrors cannot list them."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    try:
        size = get_hf_file_metadata(hf_hub_url(name, "model.safetensors"), timeout=_TIMEOUT).size
    except EntryNotFoundError:  # its weights are in another format, which transformers can find
        return name
    print(
        f"downloading the encoder {name} ({(size or 0) / 1e6:,.0f} MB) from the Hugging Face hub; "
        "later runs find it in the cache",
        file=sys.stderr,
    )
    hf_hub_download(name, "model.safetensors")
    return name
