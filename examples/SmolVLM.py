"""A real vision-language model for FrameJudge's Python host. It is small enough to run on a laptop's CPU.

pip install torch torchvision transformers av pillow num2words
"""

from __future__ import annotations

import os

import av
import torch
from PIL import Image, ImageOps
from transformers import AutoModelForImageTextToText, AutoProcessor

CHECKPOINT = os.environ.get("SMOLVLM_CHECKPOINT", "HuggingFaceTB/SmolVLM2-256M-Video-Instruct")
FRAMES = int(os.environ.get("SMOLVLM_FRAMES", "4"))
MAX_NEW_TOKENS = 48
PICTURE_SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".bmp", ".gif", ".tif", ".tiff")


def frames_between(file: str, start: float, end: float) -> list[Image.Image]:
    """The frames on show at evenly spaced moments. None comes after the window's end."""
    moments = [start + (end - start) * (index + 0.5) / FRAMES for index in range(FRAMES)]
    chosen: list[av.VideoFrame] = []
    with av.open(file) as container:
        shown = first = None
        for frame in container.decode(video=0):
            first = frame.time if first is None else first
            while shown is not None and moments and moments[0] < frame.time - first:
                chosen.append(shown)
                moments.pop(0)
            if not moments:
                break
            shown = frame
        chosen += [shown] * len(moments)
        return [frame.to_image().rotate(frame.rotation, expand=True) for frame in chosen]


def pictures_in(file: str | None, start: float, end: float) -> list[Image.Image]:
    if file is None:
        return []
    if file.lower().endswith(PICTURE_SUFFIXES):
        return [ImageOps.exif_transpose(Image.open(file)).convert("RGB")]
    return frames_between(file, start, end)


class SmolVLM:
    def __init__(self) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        # Splitting each picture into tiles would make it 17 times the work.
        self.processor = AutoProcessor.from_pretrained(CHECKPOINT, do_image_splitting=False)
        self.model = AutoModelForImageTextToText.from_pretrained(CHECKPOINT, dtype=torch.float32).to(self.device)

    def Run(self, file: str | None, inp: str, start_time: float, end_time: float) -> str:
        pictures = pictures_in(file, start_time, end_time)
        content = [*({"type": "image"} for _ in pictures), {"type": "text", "text": inp}]
        prompt = self.processor.apply_chat_template([{"role": "user", "content": content}], add_generation_prompt=True)
        inputs = self.processor(text=prompt, images=pictures or None, return_tensors="pt").to(self.device)
        with torch.inference_mode():
            tokens = self.model.generate(**inputs, max_new_tokens=MAX_NEW_TOKENS, do_sample=False)
        return self.processor.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True).strip()
