"""Turns FrameJudge's messages into a model's input tensors."""

from __future__ import annotations

import base64
import io
from typing import Any

import numpy as np
from PIL import Image
from transformers.video_utils import VideoMetadata

Inputs = dict[str, Any]
Message = dict[str, Any]

# Processors work out a frame's time from its index and the rate, so a rate of 1000 lets the index be milliseconds.
TICKS_PER_SECOND = 1000
# Tiles are for reading detail in a still picture. For each frame of a video they would be up to 17 times the work.
TILING_OPTIONS = ("do_image_splitting", "crop_to_patches", "do_pan_and_scan")


def decode(jpeg: str) -> Image.Image:
    return Image.open(io.BytesIO(base64.b64decode(jpeg))).convert("RGB")


def video_metadata(times: list[float], size: tuple[int, int]) -> VideoMetadata:
    """The count of ticks is such that the rate which a processor derives from it is that of these frames."""
    ticks = [round(time * TICKS_PER_SECOND) for time in times]
    total = max(len(ticks), round((ticks[-1] - ticks[0]) * len(ticks) / (len(ticks) - 1)))
    return VideoMetadata(total, TICKS_PER_SECOND, *size, duration=round(times[-1], 1), frames_indices=ticks)


class Prompter:
    def __init__(self, processor: Any, template_args: dict[str, Any]) -> None:
        self.processor = processor
        self.template_args = template_args
        self.takes_video = getattr(processor, "video_processor", None) is not None and self._template_shows("video")
        self.takes_system = self._template_shows("system")
        self.placeholders = [
            token for name in ("image_token", "video_token") if (token := getattr(processor, name, None))
        ]
        if self.takes_video:
            self.placeholders.append("<video>")

    def _template_shows(self, part: str) -> bool:
        """A chat template drops or refuses the parts that it does not know."""
        question = {"type": "text", "text": "?"}
        plain = [{"role": "user", "content": [question]}]
        with_part = {
            "video": [{"role": "user", "content": [{"type": "video"}, question]}],
            "system": [{"role": "system", "content": [{"type": "text", "text": "!"}]}, *plain],
        }[part]
        try:
            return self.processor.apply_chat_template(with_part) != self.processor.apply_chat_template(plain)
        except Exception:
            return False

    def _text(self, text: str) -> Message:
        """A question may quote `<image>`, which the processor would take for a picture's place."""
        for token in self.placeholders:
            text = text.replace(token, f"{token[0]} {token[1:]}")
        return {"type": "text", "text": text}

    def inputs(self, messages: list[Message]) -> Inputs:
        """A part is `text`, a still `picture`, a `frame` among lines of text, or a `video` of frames and their times."""
        metadata: list[VideoMetadata] = []

        def convert(part: Message) -> list[Message]:
            if part["type"] == "text":
                return [self._text(part["text"])]
            frames = [decode(jpeg) for jpeg in part["jpegs"]]
            if part["type"] != "video" or not self.takes_video or len(frames) < 2:
                return [{"type": "image", "image": frame} for frame in frames]
            metadata.append(video_metadata(part["times"], frames[0].size))
            return [{"type": "video", "video": np.stack([np.asarray(frame) for frame in frames])}]

        chat = [
            {"role": message["role"], "content": [new for part in message["content"] for new in convert(part)]}
            for message in messages
        ]
        if chat[0]["role"] == "system" and not self.takes_system:
            system = chat.pop(0)["content"][0]["text"]
            chat[0]["content"].insert(0, {"type": "text", "text": f"{system}\n\n"})
        options: dict[str, Any] = {"video_metadata": metadata, "do_sample_frames": False} if metadata else {}
        if not any(part["type"] == "picture" for message in messages for part in message["content"]):
            options |= {name: False for name in TILING_OPTIONS if hasattr(self.processor.image_processor, name)}
        return dict(
            self.processor.apply_chat_template(
                chat,
                add_generation_prompt=True,
                tokenize=True,
                return_dict=True,
                return_tensors="pt",
                processor_kwargs=options,
                **self.template_args,
            )
        )
