"""A transformer that reads each post whole, and in its upper layers attends to the parent."""

from __future__ import annotations

from collections import Counter
from collections.abc import MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from .bert import BertLayer, Embeddings, chunks
from .low_rank import Standardizer, calibrating
from .weights import Weights

N_SLOTS = 40  # the sentences of a parent for which attention is reported
_STANDARDIZED = ("qkv", "intermediate")
# The matrices' names in pipelines that were saved by 0.3.0
_RENAMED = {"attend": "qkv", "mix": "attention_output", "widen": "intermediate", "narrow": "output"}
# Adam moves every weight at one pace, which would be too slow for these few.
_BIAS_SCALE, _OFFSET_SCALE = 10.0, 2.0


@dataclass(eq=False)
class Window:
    """A stretch of one post. `parent` is the first window of the post that it replies to.

    ids, owners: (n_pieces,). A piece's owner is its sentence, counted from `first`, the window's
    own first sentence; a special piece has -1. shares: (n_sentences,), what one piece counts in
    its sentence's mean. `opens`: whether its first sentence starts here.
    """

    ids: Tensor
    owners: Tensor
    shares: Tensor
    first: int
    opens: bool
    parent: Window | None = None
    memory: dict[int, tuple[Tensor, Tensor]] = field(default_factory=dict)  # keys and values

    @cached_property
    def members(self) -> Tensor:
        """(n_sentences, n_pieces): 1 where the sentence has the piece."""
        sentences = torch.arange(len(self.shares), device=self.owners.device)
        return (self.owners == sentences[:, None]).float()


class ReplyLayer(BertLayer):
    """Each window also attends to its parent's keys and values, which learned offsets mark."""

    def __init__(self, base: Weights, index: int, *, rank: int, quantized: bool) -> None:
        super().__init__(base, index, rank=rank, standardize=_STANDARDIZED, quantized=quantized)
        head_width = base.width // self.n_heads
        self.offsets = nn.Parameter(torch.zeros(2, self.n_heads, 1, head_width))
        self.parent_bias = nn.Parameter(torch.full((self.n_heads, 1, 1), -1.5 / _BIAS_SCALE))
        self.head_weights = nn.Parameter(torch.full((self.n_heads,), 0.01))

    def read(self, x: Tensor, windows: Sequence[Window]) -> tuple[Tensor, list[Tensor | None]]:
        """Also, for each window with a parent, how much each of its sentences attends to each of
        the parent's: a weighted sum, over the heads, of the log of the ratio to an even spread."""
        attended, attentions = [], []
        parts = self.split_heads(x, [len(window.ids) for window in windows])
        for window, (queries, keys, values) in zip(windows, parts, strict=True):
            marks = _OFFSET_SCALE * self.offsets
            window.memory[id(self)] = keys + marks[0], values + marks[1]
            n, parent = len(window.ids), window.parent
            if parent is not None:
                their_keys, their_values = parent.memory[id(self)]
                keys, values = (
                    torch.cat([keys, their_keys], 1),
                    torch.cat([values, their_values], 1),
                )
            is_parent = torch.arange(keys.shape[1], device=x.device) >= n
            # Plain products: on a CPU, fused attention has a slow backward pass.
            weights = torch.baddbmm(
                _BIAS_SCALE * self.parent_bias * is_parent,
                queries,
                keys.transpose(1, 2),
                alpha=keys.shape[2] ** -0.5,
            ).softmax(dim=2)
            attended.append(weights @ values)
            attentions.append(
                self._attention_to((window.members @ weights)[:, :, n:], parent) if parent else None
            )
        return self.feed_forward(x, attended), attentions

    def _attention_to(self, weights: Tensor, parent: Window) -> Tensor:
        members = parent.members[:N_SLOTS]
        masses, sizes = weights @ members.T + 1e-9, members.sum(dim=1)
        even = masses.sum(dim=2, keepdim=True) * (sizes + 1e-3) / sizes.sum()
        return torch.einsum("h,hij->ij", self.head_weights, (masses / even + 0.1).log())


class PostEncoder(nn.Module):
    """Layers up to `n_frozen` stay as they are; those up to `n_layers` learn a change of `rank`.

    A sentence's vector is a linear map of its pieces' mean and of its first piece.
    """

    def __init__(
        self,
        base: Weights,
        *,
        n_frozen: int,
        n_layers: int,
        rank: int,
        width: int,
        dropout: float,
        quantized: bool,
    ) -> None:
        super().__init__()
        self.embeddings = Embeddings(base)
        self.dropout = dropout
        self.frozen = nn.ModuleList(
            BertLayer(base, i, standardize=_STANDARDIZED, quantized=quantized)
            for i in range(n_frozen)
        )
        self.tuned: Any = nn.ModuleList(
            ReplyLayer(base, i, rank=rank, quantized=quantized) for i in range(n_frozen, n_layers)
        )
        self.standardizer = Standardizer(base.width)
        self.from_mean = nn.Linear(base.width, width, bias=False)
        self.from_first = nn.Linear(base.width, width, bias=False)

    def forward(
        self,
        windows: Sequence[Window],
        n_sentences: int,
        cache: MutableMapping[bytes, Tensor] | None = None,
    ) -> Tensor:
        """Return (n_sentences, width + N_SLOTS): each vector, then its attention to the parent.

        A parent's window comes before its replies'. `cache` keeps the frozen layers' output.
        """
        rows, results = [], []
        waiting = Counter(window.parent for window in windows)
        for chunk in chunks(windows, lambda window: len(window.ids)):
            x, attentions = self._frozen(chunk, cache), []
            for layer in self.tuned:
                x, own = layer.read(x, chunk)
                attentions.append(own)
            results.append(self._pool(self.standardizer(x), chunk, attentions))
            rows += [torch.arange(len(w.shares), device=x.device) + w.first for w in chunk]
            waiting.subtract(window.parent for window in chunk)
            for window in (*chunk, *(window.parent for window in chunk)):
                if window and not waiting[window]:
                    window.memory.clear()
                    vars(window).pop("members", None)
        total = self.from_mean.weight.new_zeros(n_sentences, self.from_mean.out_features + N_SLOTS)
        return total.index_add(0, torch.cat(rows), torch.cat(results)) if rows else total

    def calibrate(self, windows: Sequence[Window]) -> None:
        """Take the means and spreads of each layer's input from these windows."""
        with calibrating(self):
            x = self._frozen(windows, None)
            for layer in self.tuned:
                x, _ = layer.read(x, windows)
            self.standardizer(x)

    def _load_from_state_dict(self, *arguments: Any, **options: Any) -> None:
        state = arguments[0]
        for name in list(state):
            state[".".join(_RENAMED.get(part, part) for part in name.split("."))] = state.pop(name)
        super()._load_from_state_dict(*arguments, **options)

    @torch.no_grad()
    def _frozen(
        self, windows: Sequence[Window], cache: MutableMapping[bytes, Tensor] | None
    ) -> Tensor:
        if cache is not None:
            keys = [window.ids.cpu().numpy().tobytes() for window in windows]
            if new := {key: w for key, w in zip(keys, windows, strict=True) if key not in cache}:
                states = self._frozen(list(new.values()), None).half().cpu()
                sizes = [len(window.ids) for window in new.values()]
                cache.update(zip(new, states.split(sizes), strict=True))
            return torch.cat([cache[key] for key in keys]).to(self.from_mean.weight)
        x = self.embeddings([window.ids for window in windows])
        for layer in self.frozen:
            x = layer(x, [len(window.ids) for window in windows])
        return x

    def _pool(self, x: Tensor, windows: Sequence[Window], attentions: list[list[Any]]) -> Tensor:
        means, firsts, slots = [], [], []
        parts = x.split([len(window.ids) for window in windows])
        for window, pieces, *own in zip(windows, parts, *attentions, strict=True):
            means.append(window.members @ pieces * window.shares[:, None])
            sizes = window.members.sum(dim=1, keepdim=True)
            starts = (sizes > 0).float()
            starts[0] *= window.opens
            firsts.append(pieces[window.members.argmax(dim=1)] * starts)
            attention = torch.stack(own).sum(dim=0) if window.parent else x.new_zeros(len(sizes), 0)
            attention = attention * sizes * window.shares[:, None]
            slots.append(nn.functional.pad(attention, (0, N_SLOTS - attention.shape[1])))
        mean, first = (dropout(torch.cat(p), self.dropout, self.training) for p in (means, firsts))
        return torch.cat([self.from_mean(mean) + self.from_first(first / 4), torch.cat(slots)], 1)
