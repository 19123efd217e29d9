"""A transformer that reads each post whole, and in its upper layers attends to the parent."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, scaled_dot_product_attention

from .low_rank import LowRankLinear, Standardizer

N_SLOTS = 40  # the sentences of a parent for which attention is reported
_CHUNK_PIECES = 1024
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


class _Layer(nn.Module):
    """A BERT or RoBERTa layer over windows laid end to end, so that nothing is padded."""

    def __init__(self, pretrained: Any, *, rank: int, quantized: bool) -> None:
        super().__init__()
        self.pretrained = (pretrained,)  # in a tuple, so that it is neither stored nor trained
        heads = pretrained.attention.self
        self.n_heads = heads.num_attention_heads

        def linear(*linears: nn.Linear, standardize: bool = False) -> LowRankLinear:
            return LowRankLinear(linears, rank=rank, standardize=standardize, quantized=quantized)

        self.attend = linear(heads.query, heads.key, heads.value, standardize=True)
        self.mix = linear(pretrained.attention.output.dense)
        self.widen = linear(pretrained.intermediate.dense, standardize=True)
        self.narrow = linear(pretrained.output.dense)

    def heads(self, x: Tensor, sizes: list[int]) -> Iterator[tuple[Tensor, ...]]:
        """Each window's queries, keys and values: (n_heads, n_pieces, head_width)."""
        for part in self.attend(x).unflatten(1, (3, self.n_heads, -1)).split(sizes):
            yield part.permute(1, 2, 0, 3).unbind()

    def finish(self, x: Tensor, attended: list[Tensor]) -> Tensor:
        (base,) = self.pretrained
        mixed = self.mix(torch.cat([part.transpose(0, 1) for part in attended]).flatten(1))
        x = base.attention.output.LayerNorm(mixed + x)
        # Transposed, it bypasses oneDNN, whose kernel for each new shape fragments the heap.
        hidden = base.intermediate.intermediate_act_fn(self.widen(x).T).T
        return base.output.LayerNorm(self.narrow(hidden) + x)


class FrozenLayer(_Layer):
    def forward(self, x: Tensor, sizes: list[int]) -> Tensor:
        """x: (n_pieces, width). Each window attends to itself."""
        parts = self.heads(x, sizes)
        return self.finish(
            x, [scaled_dot_product_attention(q[None], k[None], v[None])[0] for q, k, v in parts]
        )


class ReplyLayer(_Layer):
    """Each window also attends to its parent's keys and values, which learned offsets mark."""

    def __init__(self, pretrained: Any, *, rank: int, quantized: bool) -> None:
        super().__init__(pretrained, rank=rank, quantized=quantized)
        head_width = pretrained.attention.self.attention_head_size
        self.offsets = nn.Parameter(torch.zeros(2, self.n_heads, 1, head_width))
        self.parent_bias = nn.Parameter(torch.full((self.n_heads, 1, 1), -1.5 / _BIAS_SCALE))
        self.head_weights = nn.Parameter(torch.full((self.n_heads,), 0.01))

    def forward(self, x: Tensor, windows: Sequence[Window]) -> tuple[Tensor, list[Tensor | None]]:
        """Also, for each window with a parent, how much each of its sentences attends to each of
        the parent's: a weighted sum, over the heads, of the log of the ratio to an even spread."""
        attended, looks = [], []
        parts = self.heads(x, [len(window.ids) for window in windows])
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
            looks.append(
                self._look((window.members @ weights)[:, :, n:], parent) if parent else None
            )
        return self.finish(x, attended), looks

    def _look(self, weights: Tensor, parent: Window) -> Tensor:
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
        transformer: Any,
        *,
        n_frozen: int,
        n_layers: int,
        rank: int,
        width: int,
        dropout: float,
        quantized: bool,
    ) -> None:
        super().__init__()
        self.embeddings = (transformer.embeddings,)
        self.dropout = dropout
        layers, hidden_width = transformer.encoder.layer, transformer.config.hidden_size
        self.frozen = nn.ModuleList(
            FrozenLayer(layer, rank=0, quantized=quantized) for layer in layers[:n_frozen]
        )
        self.tuned = nn.ModuleList(
            ReplyLayer(layer, rank=rank, quantized=quantized) for layer in layers[n_frozen:n_layers]
        )
        self.standardizer = Standardizer(hidden_width)
        self.from_mean = nn.Linear(hidden_width, width, bias=False)
        self.from_first = nn.Linear(hidden_width, width, bias=False)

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
        for chunk in _chunks(windows):
            x, looks = self._frozen(chunk, cache), []
            for layer in self.tuned:
                x, own = layer(x, chunk)
                looks.append(own)
            results.append(self._pool(self.standardizer(x), chunk, looks))
            rows += [torch.arange(len(w.shares), device=x.device) + w.first for w in chunk]
            waiting.subtract(window.parent for window in chunk)
            for window in (*chunk, *(window.parent for window in chunk)):
                if window and not waiting[window]:
                    window.memory.clear()
                    vars(window).pop("members", None)
        total = self.from_mean.weight.new_zeros(n_sentences, self.from_mean.out_features + N_SLOTS)
        return total.index_add(0, torch.cat(rows), torch.cat(results)) if rows else total

    @torch.no_grad()
    def calibrate(self, windows: Sequence[Window]) -> None:
        """Take the means and spreads of each layer's input from these windows."""
        standardizers = [each for each in self.modules() if isinstance(each, Standardizer)]
        for each in standardizers:
            each.fitting = True
        x = self._frozen(windows, None)
        for layer in self.tuned:
            x, _ = layer(x, windows)
        self.standardizer(x)
        for each in standardizers:
            each.fitting = False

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
        x = torch.cat([self.embeddings[0](input_ids=window.ids[None])[0] for window in windows])
        for layer in self.frozen:
            x = layer(x, [len(window.ids) for window in windows])
        return x

    def _pool(self, x: Tensor, windows: Sequence[Window], looks: list[list[Any]]) -> Tensor:
        means, firsts, slots = [], [], []
        parts = x.split([len(window.ids) for window in windows])
        for window, pieces, *own in zip(windows, parts, *looks, strict=True):
            means.append(window.members @ pieces * window.shares[:, None])
            sizes = window.members.sum(dim=1, keepdim=True)
            starts = (sizes > 0).float()
            starts[0] *= window.opens
            firsts.append(pieces[window.members.argmax(dim=1)] * starts)
            look = torch.stack(own).sum(dim=0) if window.parent else x.new_zeros(len(sizes), 0)
            look = look * sizes * window.shares[:, None]
            slots.append(nn.functional.pad(look, (0, N_SLOTS - look.shape[1])))
        mean, first = (dropout(torch.cat(p), self.dropout, self.training) for p in (means, firsts))
        return torch.cat([self.from_mean(mean) + self.from_first(first / 4), torch.cat(slots)], 1)


def _chunks(windows: Sequence[Window]) -> Iterator[list[Window]]:
    chunk: list[Window] = []
    n_pieces = 0
    for window in windows:
        chunk.append(window)
        n_pieces += len(window.ids)
        if n_pieces >= _CHUNK_PIECES:
            yield chunk
            chunk, n_pieces = [], 0
    if chunk:
        yield chunk
