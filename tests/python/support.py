"""Requests and settings, as FrameJudge sends them."""

from __future__ import annotations

import base64
import io
from typing import Any

import numpy as np
import torch
from PIL import Image

from local_model.answering import Answerer
from local_model.shared_prefix import ONE_TOKEN

SETTINGS = {
    "temperature": 0,
    "maxTokens": 6,
    "sharedPrefix": True,
    "cacheBytes": 2**30,
    "trustRemoteCode": False,
    "device": "cpu",
    "dtype": "float32",
    "processorArgs": {},
    "templateArgs": {},
    "generationArgs": {},
}


def jpeg(seed: int) -> str:
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (8, 8, 3), np.uint8)).resize((64, 64)).save(
        file, "JPEG"
    )
    return base64.b64encode(file.getvalue()).decode()


def video(seed: int, times: tuple[float, ...] = (10, 12.5, 15, 17.5), file: str | None = None) -> dict[str, Any]:
    return {
        "type": "video",
        "file": file or f"{seed}.mp4",
        "jpegs": [jpeg(100 * seed + index) for index in range(len(times))],
        "times": list(times),
    }


def picture(seed: int) -> dict[str, Any]:
    return {"type": "picture", "file": f"{seed}.jpg", "jpegs": [jpeg(seed)]}


def request(question: str, *media: dict[str, Any], **more: Any) -> dict[str, Any]:
    return {"messages": [{"role": "user", "content": [*media, {"type": "text", "text": question}]}], **more}


def answerer(parts: tuple[Any, Any], **settings: Any) -> Answerer:
    return Answerer(*parts, SETTINGS | settings)


@torch.inference_mode()
def logits_of(answerer: Answerer, request: dict[str, Any]) -> tuple[torch.Tensor, int]:
    """The logits of four steps, and the tokens that were reused."""
    entry = answerer.media.entry_for(request["messages"])
    output, reused = answerer.prefix.generate(answerer.inputs(request, entry), entry, ONE_TOKEN | {"max_new_tokens": 4})
    return torch.cat(output.logits), reused


@torch.inference_mode()
def plain_logits(answerer: Answerer, request: dict[str, Any]) -> torch.Tensor:
    """From transformers' own `generate`, with nothing kept."""
    return torch.cat(
        answerer.model.generate(**answerer.inputs(request, None), **ONE_TOKEN | {"max_new_tokens": 4}).logits
    )
