"""The probability that a reply begins with each option's label."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch

Tokens = tuple[int, ...]


def spellings(tokenizer: Any, label: str) -> set[Tokens]:
    """Whether a reply begins with a space depends on the chat template, and `yes` may be `Yes`."""
    words = {label, label.capitalize()}
    return {tuple(tokenizer.encode(space + word, add_special_tokens=False)) for word in words for space in ("", " ")}


def starts_with(tokens: Tokens, start: Tokens) -> bool:
    return tokens[: len(start)] == start


def label_probabilities(
    tokenizer: Any, labels: list[str], logits_along: Callable[[Tokens], torch.Tensor]
) -> list[float]:
    """`logits_along(tokens)` has a row for the reply's start and one after each token. Labels of one token need one call."""
    spelled = [spellings(tokenizer, label) for label in labels]
    every = set().union(*spelled)
    following: dict[Tokens, torch.Tensor] = {}
    for tokens in sorted(every, key=len, reverse=True):
        if tokens[:-1] not in following:
            rows = logits_along(tokens[:-1]).cpu().double().softmax(-1)
            following |= {tokens[:index]: row for index, row in enumerate(rows)}

    def begins(tokens: Tokens) -> float:
        return float(torch.stack([following[tokens[:index]][token] for index, token in enumerate(tokens)]).prod())

    def exactly(tokens: Tokens) -> float:
        """A reply that begins with 12 is no vote for option 1."""
        return begins(tokens) - sum(exactly(other) for other in every if other != tokens and starts_with(other, tokens))

    return [max(0.0, sum(map(exactly, ways))) for ways in spelled]
