"""The loop that a user would write with transformers alone. It is given decoded frames and prompts, and prints its replies.

Usage: plain_loop.py JOB.json
"""

from __future__ import annotations

import json
import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor
from transformers.video_utils import VideoMetadata


def main() -> None:
    job = json.loads(Path(sys.argv[1]).read_text(encoding="utf-8"))
    processor = AutoProcessor.from_pretrained(job["folder"])
    model = AutoModelForImageTextToText.from_pretrained(
        job["folder"], dtype=getattr(torch, job["dtype"]), device_map=job["device"]
    )
    video = np.stack([np.asarray(Image.open(path)) for path in job["frames"]])
    ticks = [round(1000 * time) for time in job["times"]]
    metadata = VideoMetadata(ticks[-1], fps=1000, duration=round(job["times"][-1], 1), frames_indices=ticks)
    replies = []
    for prompt in job["prompts"]:
        inputs = processor.apply_chat_template(
            [{"role": "user", "content": [{"type": "video", "video": video}, {"type": "text", "text": prompt}]}],
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
            processor_kwargs={"video_metadata": [metadata], "do_sample_frames": False},
        ).to(model.device, model.dtype)
        tokens = model.generate(**inputs, max_new_tokens=job["maxTokens"], do_sample=False)
        replies.append(processor.decode(tokens[0, inputs["input_ids"].shape[1] :], skip_special_tokens=True).strip())
    print(json.dumps(replies))


if __name__ == "__main__":
    main()
