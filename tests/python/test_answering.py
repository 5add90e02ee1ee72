"""What a model is shown, how options are weighed, and what is refused when loading."""

from __future__ import annotations

import json
import math
import tempfile
import unittest
from pathlib import Path
from typing import Any

import peft
import torch
from safetensors.torch import load_file, save_file
from support import SETTINGS, answerer, plain_logits, request, video
from tiny_models import build

from local_model.errors import PlainError, is_out_of_memory
from local_model.loading import load


class PromptTest(unittest.TestCase):
    def test_a_video_has_its_true_times(self) -> None:
        asked = request("What?", video(1, (61, 62, 64, 70)))
        qwen3 = answerer(build("qwen3_vl"))
        self.assertRegex(
            qwen3.tokenizer.decode(qwen3.inputs(asked, None)["input_ids"][0]), r"<61\.5 seconds>.*<67\.0 seconds>"
        )
        # Two frames, three seconds apart on average, make a step of its grid.
        self.assertEqual(answerer(build("qwen2_5_vl")).inputs(asked, None)["second_per_grid_ts"].tolist(), [6])

    def test_without_a_video_processor_frames_are_pictures(self) -> None:
        self.assertEqual(len(answerer(build("gemma3")).inputs(request("What?", video(1)), None)["pixel_values"]), 4)

    def test_a_question_may_quote_a_placeholder(self) -> None:
        self.assertEqual(
            answerer(build("llava_onevision")).answer(request("<image> <video> What?", video(1)))["replyTokens"], 6
        )

    def test_a_prompt_past_the_context_is_refused(self) -> None:
        with self.assertRaisesRegex(PlainError, "context holds 30"):
            answerer(build("llava_onevision", max_position_embeddings=30)).answer(request("What?", video(1)))


class SeedTest(unittest.TestCase):
    def test_a_seed_decides_a_sampled_reply(self) -> None:
        sampling = answerer(build("llava_onevision"), temperature=2.0)
        first, other, again = (sampling.answer(request("What?", video(1), seed=seed))["text"] for seed in (1, 2, 1))
        self.assertEqual(first, again)
        self.assertNotEqual(first, other)


class LikelihoodTest(unittest.TestCase):
    def test_probabilities_are_those_of_a_whole_forward_pass(self) -> None:
        shared = answerer(build("internvl"))
        inputs = shared.inputs(request("Which?", video(1)), None)

        @torch.inference_mode()
        def chance(reply: str) -> float:
            tokens = shared.tokenizer.encode(reply)
            ids = torch.cat([inputs["input_ids"], torch.tensor([tokens])], dim=1)
            rows = shared.model(**inputs | {"input_ids": ids, "attention_mask": torch.ones_like(ids)}).logits[
                0, -len(tokens) - 1 : -1
            ]
            return math.prod(float(row.softmax(-1)[token]) for row, token in zip(rows, tokens, strict=True))

        def either(*words: str) -> float:
            return sum(chance(space + word) for word in words for space in ("", " "))

        expected = {"A": either("A"), "1": either("1") - either("12"), "12": either("12"), "no": either("no", "No")}
        found = shared.answer(request("Which?", video(1), labels=list(expected)))["probabilities"]
        torch.testing.assert_close(found, list(expected.values()), rtol=1e-3, atol=0)


class LoadingTest(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder, self.adapter = Path(scratch.name, "base"), Path(scratch.name, "adapter")
        self.model, self.processor = build("qwen2_5_vl")
        for part in (self.model, self.processor):
            part.save_pretrained(self.folder)

    def load(self, **more: Any) -> tuple[Any, Any]:
        return load(SETTINGS | {"folder": str(self.folder), "processorFolder": str(self.folder)} | more)

    def save_adapter(self) -> Any:
        tuned = peft.get_peft_model(
            self.model, peft.LoraConfig(target_modules=["q_proj", "v_proj"], init_lora_weights=False)
        )
        tuned.save_pretrained(str(self.adapter))
        return tuned.merge_and_unload()

    def test_an_adapter_is_applied(self) -> None:
        asked = request("What?", video(1))
        expected = plain_logits(answerer((self.save_adapter(), self.processor)), asked)[0]
        adapted = answerer(self.load(adapter=str(self.adapter)))
        torch.testing.assert_close(plain_logits(adapted, asked)[0], expected, atol=1e-3, rtol=0)
        self.assertGreater(float((plain_logits(answerer(self.load()), asked)[0] - expected).abs().max()), 0.01)
        self.assertEqual([adapted.answer(asked)["reusedTokens"] > 0 for _ in range(2)], [False, True])

    def test_an_adapter_for_other_layers_is_refused(self) -> None:
        self.save_adapter()
        file = self.adapter / "adapter_model.safetensors"
        save_file({name.replace("layers", "blocks"): value.clone() for name, value in load_file(file).items()}, file)
        with self.assertRaisesRegex(PlainError, "do not fit"):
            self.load(adapter=str(self.adapter))

    def test_missing_weights_are_refused(self) -> None:
        file = self.folder / "model.safetensors"
        save_file({name: value.clone() for name, value in load_file(file).items() if "layers.1." not in name}, file)
        with self.assertRaisesRegex(PlainError, "lacks weights"):
            self.load()

    def test_a_checkpoints_code_runs_only_when_trusted(self) -> None:
        mark, file = self.folder / "ran", self.folder / "config.json"
        (self.folder / "own.py").write_text(f"open({str(mark)!r}, 'w').close()\nraise ValueError('it ran')\n")
        classes = {"AutoConfig": "own.Config", "AutoModelForImageTextToText": "own.Model"}
        config = json.loads(file.read_text()) | {"auto_map": classes}
        file.write_text(json.dumps(config))
        self.load()
        file.write_text(json.dumps(config | {"model_type": "own"}))
        with self.assertRaisesRegex(PlainError, "trust_remote_code"):
            self.load()
        self.assertFalse(mark.exists())
        with self.assertRaisesRegex(ValueError, "it ran"):
            self.load(trustRemoteCode=True)


class ErrorTest(unittest.TestCase):
    def test_the_allocators_refusal_is_out_of_memory(self) -> None:
        with self.assertRaises(RuntimeError) as caught:
            torch.empty(2**60, dtype=torch.uint8)
        self.assertEqual(
            [is_out_of_memory(caught.exception), is_out_of_memory(RuntimeError("shapes differ"))], [True, False]
        )
