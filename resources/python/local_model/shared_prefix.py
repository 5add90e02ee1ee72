"""Generates from the attention cache of a prompt's prefix, where a check shows that this gives the same logits."""

from __future__ import annotations

import copy
import inspect
import traceback
from typing import Any

import torch

from .errors import is_out_of_memory
from .media_cache import Entry, MediaCache, Prefix
from .prompt import Inputs

# How far logits may differ through rounding alone, as a share of their spread. SmolVLM2's differ by 4% in bfloat16.
TOLERANCE = {torch.float32: 1e-3, torch.float16: 2e-2, torch.bfloat16: 1e-1}
# A fault may show only past some length, as with a sliding window. A prompt this many times as long is checked again.
RECHECK_GROWTH = 1.5
ONE_TOKEN = {
    "max_new_tokens": 1,
    "do_sample": False,
    "num_beams": 1,
    "return_dict_in_generate": True,
    "output_logits": True,
}


class NotReusableError(Exception):
    pass


def per_token(inputs: Inputs) -> Inputs:
    """The inputs that have a value for each token. The others describe the media."""
    shape = inputs["input_ids"].shape
    return {name: value for name, value in inputs.items() if isinstance(value, torch.Tensor) and value.shape == shape}


def are_equal(a: torch.Tensor | None, b: torch.Tensor | None) -> bool:
    return a is b if a is None or b is None else torch.equal(a, b)


class SharedPrefix:
    def __init__(self, model: Any, media: MediaCache) -> None:
        self.model = model
        self.media = media
        self.obstacle: str | None = None
        """Why the attention cache is not reused, once a check has failed."""
        self._checked: dict[frozenset[str], int] = {}
        self._parameters = inspect.signature(model.forward).parameters
        self._cache_name = "cache" if "cache" in self._parameters else "past_key_values"
        ids = [getattr(model.config, f"{kind}_token_id", None) for kind in ("image", "video")]
        self._media_ids = torch.tensor([id for id in ids if id is not None], device=model.device)

    def generate(self, inputs: Inputs, entry: Entry | None, options: dict[str, Any]) -> tuple[Any, int]:
        """Gives what `model.generate` would, and the number of tokens that an earlier call had computed."""
        if entry and not self.obstacle:
            try:
                earlier = entry.prefix
                prefix, continuation = self._prepare(inputs, entry)
                output = self._continue(prefix, continuation, options)
                if all(map(torch.equal, prefix.rotary_frequencies, self._rotary_frequencies())):
                    return output, prefix.ids.shape[1] if prefix is earlier else 0
                raise NotReusableError("its position encoding changes with the length of the prompt")
            except Exception as error:
                if is_out_of_memory(error):
                    raise
                traceback.print_exc()
                entry.prefix = None
                obstacle = (
                    str(error)
                    if isinstance(error, NotReusableError)
                    else f"continuing from it raises {type(error).__name__}"
                )
            # If this fails too, the fault is the request's, and says nothing about the model.
            output = self._plain(inputs, entry, options)
            self.obstacle = obstacle
            return output, 0
        return self._plain(inputs, entry, options), 0

    def _plain(self, inputs: Inputs, entry: Entry | None, options: dict[str, Any]) -> Any:
        with self.media.using(entry):
            return self.model.generate(**inputs, **options)

    def _continue(self, prefix: Prefix, continuation: Inputs, options: dict[str, Any]) -> Any:
        # A copy, since a sliding window or a recurrent state cannot be cut back to the prefix afterwards.
        return self.model.generate(
            **continuation, **options, **{self._cache_name: copy.deepcopy(prefix.attention_cache)}
        )

    def _rotary_frequencies(self) -> list[torch.Tensor]:
        return [buffer.clone() for name, buffer in self.model.named_buffers() if name.endswith("inv_freq")]

    def _positions(self, inputs: Inputs) -> torch.Tensor | None:
        """As `generate` gives them to the whole prompt. Left to itself after a cache, it would use the last prompt's offset."""
        if "position_ids" not in self._parameters:
            return None
        rest = {name: value for name, value in inputs.items() if name != "input_ids"}
        return self.model._prepare_position_ids_for_generation(inputs["input_ids"], rest)

    def _prepare(self, inputs: Inputs, entry: Entry) -> tuple[Prefix, Inputs]:
        """The prefix, computed unless the entry has it, and the inputs that go on from it."""
        ids = inputs["input_ids"]
        places = torch.isin(ids[0], self._media_ids).nonzero()
        if len(places) == 0 or places[-1] == ids.shape[1] - 1:
            raise NotReusableError("its prompt does not have the media's tokens before the question")
        length = int(places[-1]) + 1
        positions = self._positions(inputs)
        continuation = per_token(inputs) | ({} if positions is None else {"position_ids": positions})
        start = {name: value[..., :length] for name, value in continuation.items()}
        prefix = entry.prefix
        if not (
            prefix
            and torch.equal(prefix.ids, start["input_ids"])
            and are_equal(prefix.positions, start.get("position_ids"))
        ):
            entry.prefix = prefix = None
            cache = self._plain(inputs | start, entry, ONE_TOKEN | {"use_cache": True})[self._cache_name]
            entry.prefix = prefix = Prefix(
                start["input_ids"], start.get("position_ids"), cache, self._rotary_frequencies()
            )
        self._check(inputs, entry, prefix, continuation)
        return prefix, continuation

    def _check(self, inputs: Inputs, entry: Entry, prefix: Prefix, continuation: Inputs) -> None:
        """Computes this prompt both ways. The vision encoder does not run again for it."""
        kind, length = frozenset(inputs), inputs["input_ids"].shape[1]
        if length <= self._checked.get(kind, 0) * RECHECK_GROWTH:
            return
        reused = self._continue(prefix, continuation, ONE_TOKEN | {"use_cache": True}).logits[0]
        plain = self._plain(inputs, entry, ONE_TOKEN).logits[0]
        difference = float((reused - plain).std() / plain.std())
        print(
            f"With a shared prefix, the logits of a prompt of {length} tokens differ by {difference:.1e} of their spread."
        )
        if not difference <= TOLERANCE[self.model.dtype]:
            raise NotReusableError("a check gave other logits with it than without")
        self._checked[kind] = length
