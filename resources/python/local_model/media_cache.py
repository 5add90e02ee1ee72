"""Keeps what was computed from a request's media, for the next questions about the same media."""

from __future__ import annotations

import copy
import functools
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Generator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import torch

from .prompt import Message

# Runs that go on together may each show a video in their own way, and reach the next video at different moments.
MOST_ENTRIES = 4
MOST_FILES = 2


@dataclass
class Prefix:
    """The start of a prompt, up to its last frame."""

    ids: torch.Tensor
    positions: torch.Tensor | None
    attention_cache: Any
    rotary_frequencies: list[torch.Tensor]


@dataclass
class Entry:
    file: str
    results: dict[tuple[str, int], Any] = field(default_factory=dict)
    """What the preprocessors and the vision encoder returned, by method and by the number of the call."""
    prefix: Prefix | None = None


def tensor_bytes(value: Any, depth: int = 8) -> int:
    if isinstance(value, torch.Tensor):
        return value.nbytes
    if depth == 0:
        return 0
    if isinstance(value, (list, tuple)):
        return sum(tensor_bytes(part, depth - 1) for part in value)
    parts = value if isinstance(value, Mapping) else getattr(value, "__dict__", {})
    return sum(tensor_bytes(part, depth - 1) for part in parts.values())


class MediaCache:
    """Wraps the methods that see only pixels, so that the rest of transformers runs just as it does without reuse."""

    def __init__(self, model: Any, processor: Any, most_bytes: int) -> None:
        self.entries: dict[str, Entry] = {}
        self.most_bytes = most_bytes
        self._active: Entry | None = None
        self._calls: Counter[str] = Counter()
        for kind in ("image", "video"):
            self._wrap(getattr(processor, f"{kind}_processor", None), "preprocess", f"{kind} pixels")
            self._wrap(model.base_model, f"get_{kind}_features", f"{kind} features")

    def _wrap(self, owner: Any, method: str, name: str) -> None:
        compute: Callable[..., Any] | None = getattr(owner, method, None)
        if compute is None:
            return

        @functools.wraps(compute)
        def remembered(*arguments: Any, **keywords: Any) -> Any:
            entry = self._active
            if entry is None:
                return compute(*arguments, **keywords)
            self._calls[name] += 1
            key = (name, self._calls[name])
            if key not in entry.results:
                # One of these methods may call another, whose result is not needed again.
                with self.using(None):
                    entry.results[key] = compute(*arguments, **keywords)
            # Callers take fields out of what they get.
            return copy.copy(entry.results[key])

        setattr(owner, method, remembered)

    @contextmanager
    def using(self, entry: Entry | None) -> Generator[None]:
        """For one pass over the entry's media, by the processor or by the model."""
        before = self._active, self._calls
        self._active, self._calls = entry, Counter()
        try:
            yield
        finally:
            self._active, self._calls = before

    def entry_for(self, messages: list[Message]) -> Entry | None:
        """None for a request with no media. Makes room before anything is computed, to keep the peak low."""
        media = [part for message in messages for part in message["content"] if part["type"] != "text"]
        if not media:
            return None
        key = hashlib.sha256(json.dumps(media).encode()).hexdigest()
        entry = self.entries[key] = self.entries.pop(key, None) or Entry(media[0]["file"])
        while len(self.entries) > 1 and self._is_over_limit():
            del self.entries[next(iter(self.entries))]
        return entry

    def _is_over_limit(self) -> bool:
        entries = list(self.entries.values())
        files = {entry.file for entry in entries}
        return len(entries) > MOST_ENTRIES or len(files) > MOST_FILES or tensor_bytes(entries[:-1]) > self.most_bytes
