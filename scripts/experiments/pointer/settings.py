"""The training settings that all neural models of one experiment share."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer
from spacy.util import load_config
from thinc.api import Config

from spacy_argthread.errors import ArgthreadError

# Where each setting stands in the config, which supplies those that are not given.
_KEYS = {
    "lang": "nlp.lang",
    "embed_width": "components.thread_encoder.model.embed.width",
    "width": "components.thread_encoder.model.width",
    "pointer_width": "components.intra_post_linker.model.hidden_width",
    "dropout": "training.dropout",
    "learn_rate": "training.optimizer.learn_rate",
    "batch_size": "training.batcher.size",
    "epochs": "training.max_epochs",
}


def _option(text: str, **limits: Any) -> Any:
    return typer.Option(
        help=text, rich_help_panel="Training (by default, as in --config)", **limits
    )


@dataclass(frozen=True)
class Settings:
    config: Annotated[Path, typer.Option(help="The paper's recipe.")] = Path("configs/pcpa.cfg")
    lang: Annotated[str | None, _option("The tokenizer's language.")] = None
    embed_width: Annotated[int | None, _option("Word embeddings.", min=1)] = None
    width: Annotated[int | None, _option("Both BiLSTM directions, and the decoder.", min=2)] = None
    pointer_width: Annotated[int | None, _option("A pointer's hidden layer.", min=1)] = None
    dropout: Annotated[float | None, _option("The share that is dropped.", min=0, max=0.99)] = None
    learn_rate: Annotated[float | None, _option("Adam's step size.", min=0)] = None
    batch_size: Annotated[int | None, _option("Threads in a batch.", min=1)] = None
    epochs: Annotated[int | None, _option("The most epochs.", min=1)] = None
    eval_every: Annotated[
        int, typer.Option(help="Score the inner split every so many epochs.", min=1)
    ] = 2
    patience: Annotated[
        int, typer.Option(help="Stop after so many epochs with no better score; 0: never.", min=0)
    ] = 0

    def load(self, overrides: dict[str, Any] | None = None) -> Config:
        """The config with these settings, and with the paper's loss, which has no link labels."""
        given = {key: getattr(self, name) for name, key in _KEYS.items()}
        given["components.inter_post_linker.model.hidden_width"] = self.pointer_width
        given = {key: value for key, value in given.items() if value is not None}
        if not self.config.is_file():
            raise ArgthreadError(
                f"there is no config at {self.config}: run this in the project's folder, or give "
                "--config"
            )
        try:
            return load_config(self.config, overrides=given | (overrides or {}), interpolate=True)
        except ValueError as error:
            raise ArgthreadError(f"{self.config} is no recipe like pcpa.cfg: {error}") from error

    def resolved(self) -> dict[str, Any]:
        """The value in force for each setting."""
        config, values = self.load(), {}
        for name, key in _KEYS.items():
            value: Any = config
            for part in key.split("."):
                if part not in value:
                    raise ArgthreadError(
                        f"{self.config} is no recipe like pcpa.cfg: it has no {key}"
                    )
                value = value[part]
            values[name] = value
        return values | {"eval_every": self.eval_every, "patience": self.patience}
