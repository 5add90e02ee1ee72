"""Loads a checkpoint, its adapter and its processor from folders."""

from __future__ import annotations

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import CONFIG_MAPPING, AutoModelForImageTextToText, AutoProcessor

from .errors import PlainError


def check_architecture(folder: str, trusted: bool) -> None:
    config = json.loads(Path(folder, "config.json").read_text(encoding="utf-8"))
    if config.get("auto_map") and config.get("model_type") not in CONFIG_MAPPING and not trusted:
        raise PlainError(
            f"It needs the Python code that comes with it, in {folder}, which would run as you. "
            "If you trust that code, add the model with trust_remote_code: true."
        )


def refuse_keys(keys: Collection[str], problem: str) -> None:
    """transformers only warns of these, and then answers with random weights or without the adapter."""
    if keys:
        raise PlainError(f"{problem} ({len(keys)}, such as {min(keys)}).")


def load(settings: dict[str, Any]) -> tuple[Any, Any]:
    """Gives the model and its processor."""
    folder, adapter, trusted = settings["folder"], settings.get("adapter"), settings["trustRemoteCode"]
    print(
        f"torch {torch.__version__}, transformers {transformers.__version__}, {settings['device']}, {settings['dtype']}"
    )
    check_architecture(folder, trusted)
    processor = AutoProcessor.from_pretrained(
        settings["processorFolder"], trust_remote_code=trusted, **settings["processorArgs"]
    )
    if not hasattr(processor, "image_processor"):
        raise PlainError("It takes no pictures. Name an image-text-to-text checkpoint that has its processor's files.")
    if not processor.chat_template:
        processor.chat_template = processor.tokenizer.chat_template
    if not processor.chat_template:
        raise PlainError(
            "It has no chat template. Name its instruction-tuned version, or add a chat_template.jinja to its folder."
        )
    result: Any = AutoModelForImageTextToText.from_pretrained(
        folder,
        dtype=getattr(torch, settings["dtype"]),
        device_map=settings["device"],
        trust_remote_code=trusted,
        output_loading_info=True,
    )
    model, loaded = result
    refuse_keys(loaded["missing_keys"], f"{folder} lacks weights that its architecture needs")
    # An adapter in the checkpoint's own folder has been loaded with it.
    if adapter and adapter != folder:
        loaded = model.load_adapter(adapter)
        refuse_keys(
            [*loaded.missing_keys, *loaded.unexpected_keys],
            f"The adapter in {adapter} has weights that do not fit this checkpoint",
        )
    return model.eval(), processor
