"""Answers one request, by generating a reply or by the likelihood of its options."""

from __future__ import annotations

import time
from typing import Any

import torch
from transformers import set_seed

from .errors import PlainError
from .likelihood import Tokens, label_probabilities
from .media_cache import Entry, MediaCache
from .prompt import Inputs, Prompter
from .shared_prefix import ONE_TOKEN, SharedPrefix


def decoding_options(settings: dict[str, Any]) -> dict[str, Any]:
    """With no temperature, the checkpoint's own generation config decides."""
    temperature = settings["temperature"]
    sampling = (
        {}
        if temperature is None
        else {"do_sample": True, "temperature": temperature}
        if temperature
        else {"do_sample": False}
    )
    return {
        "max_new_tokens": settings["maxTokens"],
        **sampling,
        **settings["generationArgs"],
        "return_dict_in_generate": True,
    }


class Answerer:
    def __init__(self, model: Any, processor: Any, settings: dict[str, Any]) -> None:
        self.model = model
        self.tokenizer = processor.tokenizer
        self.prompter = Prompter(processor, settings["templateArgs"])
        self.options = decoding_options(settings)
        self.reuses = settings["sharedPrefix"]
        self.media = MediaCache(model, processor, settings["cacheBytes"])
        self.prefix = SharedPrefix(model, self.media)
        self.context = getattr(model.config.get_text_config(), "max_position_embeddings", None)
        # A checkpoint may have been saved with its cache turned off, or of a fixed size that no question could extend.
        model.generation_config.use_cache = True
        model.generation_config.cache_implementation = None

    @torch.inference_mode()
    def answer(self, request: dict[str, Any]) -> dict[str, Any]:
        started = time.perf_counter()
        if "seed" in request:
            set_seed(request["seed"])
        entry = self.media.entry_for(request["messages"]) if self.reuses else None
        inputs = self.inputs(request, entry)
        reply = self._weigh(inputs, entry, request["labels"]) if request.get("labels") else self._write(inputs, entry)
        return {
            **reply,
            "promptTokens": inputs["input_ids"].shape[1],
            "seconds": time.perf_counter() - started,
            "contextLength": self.context,
            "obstacle": self.prefix.obstacle,
        }

    def inputs(self, request: dict[str, Any], entry: Entry | None) -> Inputs:
        with self.media.using(entry):
            inputs = self.prompter.inputs(request["messages"])
        length = inputs["input_ids"].shape[1]
        if self.context and length >= self.context:
            raise PlainError(
                f"The prompt has {length:,} tokens, and the model's context holds {self.context:,}. Send fewer or smaller frames."
            )
        return {name: self._placed(value) for name, value in inputs.items()}

    def _placed(self, value: Any) -> Any:
        """Only pixels take the model's precision. Times would be rounded by it."""
        if not isinstance(value, torch.Tensor):
            return value
        is_pixels = value.is_floating_point() and value.ndim > 1
        return value.to(self.model.device, self.model.dtype if is_pixels else None)

    def _reply_start(self, inputs: Inputs) -> int:
        return 1 if self.model.config.is_encoder_decoder else inputs["input_ids"].shape[1]

    def _write(self, inputs: Inputs, entry: Entry | None) -> dict[str, Any]:
        output, reused = self.prefix.generate(inputs, entry, self.options)
        tokens = output.sequences[0, self._reply_start(inputs) :].tolist()
        ends = self.options.get("eos_token_id", self.model.generation_config.eos_token_id)
        is_cut_off = len(tokens) >= self.options["max_new_tokens"] and tokens[-1] not in (
            ends if isinstance(ends, list) else [ends]
        )
        text = self.tokenizer.decode(tokens, skip_special_tokens=True).strip()
        return {"text": text, "isCutOff": is_cut_off, "replyTokens": len(tokens), "reusedTokens": reused}

    def _weigh(self, inputs: Inputs, entry: Entry | None, labels: list[str]) -> dict[str, Any]:
        reused: list[int] = []

        def logits_along(tokens: Tokens) -> torch.Tensor:
            def allowed(_: int, so_far: torch.Tensor) -> list[int]:
                step = len(so_far) - self._reply_start(inputs)
                return [tokens[min(step, len(tokens) - 1)]]

            options = ONE_TOKEN | (
                {"max_new_tokens": len(tokens) + 1, "prefix_allowed_tokens_fn": allowed} if tokens else {}
            )
            output, count = self.prefix.generate(inputs, entry, options)
            reused.append(count)
            return torch.cat(output.logits)

        probabilities = label_probabilities(self.tokenizer, labels, logits_along)
        if not sum(probabilities) > 0:
            raise PlainError(
                "The model gave no probability to any option. In float16 its numbers may have overflowed: try dtype: float32."
            )
        return {"probabilities": probabilities, "replyTokens": 0, "reusedTokens": reused[0]}
