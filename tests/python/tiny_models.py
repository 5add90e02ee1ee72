"""Tiny checkpoints with random weights, each with its architecture's real processor.

Usage: tiny_models.py NAME FOLDER
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import torch
import transformers as tf
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

SIDE = 56
TEXT = {
    "hidden_size": 64,
    "intermediate_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
}
VISION = {
    "hidden_size": 32,
    "intermediate_size": 32,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "image_size": SIDE,
    "patch_size": 14,
}
SQUARE = {"height": SIDE, "width": SIDE}
QWEN_TOKENS = {
    "image_token": "<|image_pad|>",
    "video_token": "<|video_pad|>",
    "vision_start_token": "<|vision_start|>",
    "vision_end_token": "<|vision_end|>",
}
QWEN_TEMPLATE = ("<|vision_start|><|image_pad|><|vision_end|>", "<|vision_start|><|video_pad|><|vision_end|>")

Parts = tuple[Any, Any]


def tokenizer_with(**special: str) -> Any:
    """A token for each byte."""
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    core = Tokenizer(models.BPE({character: index for index, character in enumerate(alphabet)}, []))
    core.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    core.decoder = decoders.ByteLevel()
    return tf.PreTrainedTokenizerFast(
        tokenizer_object=core, eos_token="<end>", pad_token="<pad>", extra_special_tokens=special
    )


def template(image: str, video: str = "") -> str:
    parts = f"{{% if p.type == 'text' %}}{{{{ p.text }}}}{{% elif p.type == 'image' %}}{image}{{% else %}}{video}{{% endif %}}"
    return (
        "{% for m in messages %}{{ m.role }}: {% for p in m.content %}"
        + parts
        + "{% endfor %}<end>{% endfor %}assistant:"
    )


def text_config(tokenizer: Any, **more: Any) -> dict[str, Any]:
    """Large weights, so that a wrong position or mask moves the logits by far more than rounding does."""
    ids = {"eos_token_id": tokenizer.eos_token_id, "pad_token_id": tokenizer.pad_token_id, "bos_token_id": None}
    return {**TEXT, **ids, "vocab_size": len(tokenizer), "initializer_range": 0.2, **more}


def token_ids(tokenizer: Any, names: dict[str, str]) -> dict[str, Any]:
    return {f"{name}_id": tokenizer.convert_tokens_to_ids(token) for name, token in names.items()}


def qwen2_5_vl() -> Parts:
    tokenizer = tokenizer_with(**QWEN_TOKENS)
    config = tf.Qwen2_5_VLConfig(
        text_config=text_config(
            tokenizer, rope_parameters={"rope_type": "default", "rope_theta": 100.0, "mrope_section": [2, 3, 3]}
        ),
        vision_config={
            "depth": 1,
            "hidden_size": 32,
            "intermediate_size": 32,
            "num_heads": 2,
            "out_hidden_size": 64,
            "fullatt_block_indexes": [0],
        },
        **token_ids(tokenizer, QWEN_TOKENS),
    )
    size = {"shortest_edge": SIDE**2, "longest_edge": SIDE**2}
    return config, tf.Qwen2_5_VLProcessor(
        tf.Qwen2VLImageProcessor(size=size), tokenizer, tf.Qwen2VLVideoProcessor(size=size), template(*QWEN_TEMPLATE)
    )


def qwen3_vl() -> Parts:
    tokenizer = tokenizer_with(**QWEN_TOKENS)
    config = tf.Qwen3VLConfig(
        text_config=text_config(
            tokenizer,
            head_dim=16,
            rope_parameters={"rope_type": "default", "rope_theta": 100.0, "mrope_section": [4, 2, 2]},
        ),
        vision_config={
            "depth": 2,
            "hidden_size": 32,
            "intermediate_size": 32,
            "num_heads": 2,
            "out_hidden_size": 64,
            "num_position_embeddings": 16,
            "deepstack_visual_indexes": [0],
        },
        **token_ids(tokenizer, QWEN_TOKENS),
    )
    pictures = tf.Qwen2VLImageProcessor(patch_size=16, size={"shortest_edge": 64**2, "longest_edge": 64**2})
    return config, tf.Qwen3VLProcessor(pictures, tokenizer, tf.Qwen3VLVideoProcessor(), template(*QWEN_TEMPLATE))


def llava_onevision(**text: Any) -> Parts:
    tokens = {"image_token": "<image>", "video_token": "<video>"}
    tokenizer = tokenizer_with(**tokens)
    grids = [[SIDE, SIDE], [SIDE, 2 * SIDE]]
    config = tf.LlavaOnevisionConfig(
        text_config=text_config(tokenizer, model_type="qwen2", **text),
        vision_config={**VISION, "model_type": "siglip_vision_model", "vision_use_head": False},
        image_grid_pinpoints=grids,
        image_token_index=tokenizer.image_token_id,
        video_token_index=tokenizer.video_token_id,
    )
    pictures = tf.LlavaOnevisionImageProcessor(size=SQUARE, image_grid_pinpoints=grids)
    return config, tf.LlavaOnevisionProcessor(
        pictures, tokenizer, tf.LlavaOnevisionVideoProcessor(size=SQUARE), 16, "full", template(*tokens.values())
    )


def internvl() -> Parts:
    tokenizer = tokenizer_with(
        start_image_token="<img>", end_image_token="</img>", context_image_token="<IMG_CONTEXT>", video_token="<video>"
    )
    config = tf.InternVLConfig(
        text_config=text_config(tokenizer, model_type="qwen2"),
        vision_config={**VISION, "image_size": [SIDE, SIDE], "patch_size": [14, 14]},
        image_token_id=tokenizer.context_image_token_id,
        image_seq_length=4,
    )
    return config, tf.InternVLProcessor(
        tf.GotOcr2ImageProcessor(size=SQUARE),
        tokenizer,
        tf.InternVLVideoProcessor(size=SQUARE),
        4,
        template("<IMG_CONTEXT>", "<video>"),
    )


def gemma3(**text: Any) -> Parts:
    """Its sliding window is shorter than the prefix."""
    tokenizer = tokenizer_with(
        boi_token="<start_of_image>", eoi_token="<end_of_image>", image_token="<image_soft_token>"
    )
    config = tf.Gemma3Config(
        text_config=text_config(
            tokenizer, head_dim=16, sliding_window=24, layer_types=["sliding_attention", "full_attention"], **text
        ),
        vision_config=VISION,
        mm_tokens_per_image=4,
        boi_token_index=tokenizer.boi_token_id,
        eoi_token_index=tokenizer.eoi_token_id,
        image_token_index=tokenizer.image_token_id,
    )
    return config, tf.Gemma3Processor(tf.Gemma3ImageProcessor(size=SQUARE), tokenizer, template("<start_of_image>"), 4)


ARCHITECTURES: dict[str, Callable[..., Parts]] = {
    make.__name__: make for make in (qwen2_5_vl, qwen3_vl, llava_onevision, internvl, gemma3)
}


def build(name: str, **text: Any) -> Parts:
    """Gives a model and its processor."""
    config, processor = ARCHITECTURES[name](**text)
    torch.manual_seed(0)
    model = tf.AutoModelForImageTextToText.from_config(config).eval()
    # Some weights start at zero, which would hide the frames from the language model.
    for parameter in model.parameters():
        if not parameter.any():
            parameter.data.normal_(std=0.2)
    return model, processor


if __name__ == "__main__":
    for part in build(sys.argv[1]):
        part.save_pretrained(sys.argv[2])
