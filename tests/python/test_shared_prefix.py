"""A shared prefix gives the logits of the plain path, or is not used."""

from __future__ import annotations

import unittest
from typing import Any

import torch
from support import answerer, logits_of, picture, plain_logits, request, video
from tiny_models import ARCHITECTURES, build

from local_model.media_cache import MOST_ENTRIES, MOST_FILES, tensor_bytes


def count_encodings(model: Any) -> list[None]:
    calls: list[None] = []
    model.get_encoder(modality="image").register_forward_hook(lambda *_: calls.append(None))
    return calls


class SharedPrefixTest(unittest.TestCase):
    def assert_same_logits(
        self, name: str, requests: list[dict[str, Any]], **text: Any
    ) -> tuple[list[bool], str | None, int]:
        """Gives whether each request reused a prefix, any obstacle, and the passes of the vision encoder."""
        shared, plain = answerer(build(name, **text)), answerer(build(name, **text))
        encodings = count_encodings(shared.model)
        reuses = []
        for asked in requests:
            logits, reused = logits_of(shared, asked)
            torch.testing.assert_close(logits, plain_logits(plain, asked), atol=2e-4, rtol=0)
            reuses.append(reused > 0)
        return reuses, shared.prefix.obstacle, len(encodings)

    def test_each_architecture_reuses_its_prefix(self) -> None:
        first, second = video(1), video(2, (0, 1, 2, 3, 4))
        requests = [
            request("What moves?", first),
            request("Which way does the red ball roll at the end?", first),
            # A judge's call in between, and another video, each change the offset of positions that Qwen keeps.
            request("Is this reply right?"),
            request("Who?", first),
            request("What moves?", second),
            request("\nAnd then?", first),
            request("Why?", second),
        ]
        for name in ARCHITECTURES:
            with self.subTest(name):
                self.assertEqual(
                    self.assert_same_logits(name, requests), ([False, True, False, True, False, True, True], None, 2)
                )

    def test_pictures_and_mixed_media_are_reused_too(self) -> None:
        groups = [[picture(1)], [video(1), {"type": "text", "text": "and"}, picture(2)], [video(3, (2,))]]
        requests = [request(question, *media) for media in groups for question in ("What?", "Where is it?")]
        for name in ARCHITECTURES:
            with self.subTest(name):
                self.assertEqual(self.assert_same_logits(name, requests)[:2], ([False, True] * 3, None))

    def test_the_logits_depend_on_the_frames(self) -> None:
        for name in ARCHITECTURES:
            with self.subTest(name):
                plain = answerer(build(name))
                a, b = (plain_logits(plain, request("What?", video(seed)))[0] for seed in (1, 2))
                self.assertGreater(float((a - b).abs().max()), 0.01)

    def test_another_system_prompt_is_another_prefix(self) -> None:
        asked = request("What?", video(1))
        instructed = {
            "messages": [{"role": "system", "content": [{"type": "text", "text": "Be brief."}]}, *asked["messages"]]
        }
        self.assertEqual(
            self.assert_same_logits("qwen2_5_vl", [asked, instructed, instructed]), ([False, False, True], None, 1)
        )

    def test_frames_that_attend_to_the_question_fall_back(self) -> None:
        requests = [request(question, video(1)) for question in ("What?", "Where?")]
        self.assertEqual(
            self.assert_same_logits("llava_onevision", requests, is_causal=False),
            ([False, False], "a check gave other logits with it than without", 1),
        )

    def test_positions_that_depend_on_length_fall_back_past_the_checked_prompt(self) -> None:
        rope = {
            "rope_type": "longrope",
            "rope_theta": 100.0,
            "factor": 2.0,
            "short_factor": [1.0] * 8,
            "long_factor": [4.0] * 8,
            "original_max_position_embeddings": 55,
        }
        requests = [
            request(question, video(1)) for question in ("What moves?", "Who moves?", "What moves at the end of it?")
        ]
        self.assertEqual(
            self.assert_same_logits("llava_onevision", requests, rope_parameters=rope)[:2],
            ([False, True, False], "its position encoding changes with the length of the prompt"),
        )

    def test_half_precision_passes_the_check(self) -> None:
        for name in ARCHITECTURES:
            for dtype in (torch.bfloat16, torch.float16):
                with self.subTest(name, dtype=dtype):
                    model, processor = build(name)
                    self.assertIsNone(
                        answerer((model.to(dtype), processor)).answer(request("What?", video(1)))["obstacle"]
                    )

    def test_a_checkpoints_own_cache_settings_are_no_obstacle(self) -> None:
        model, processor = build("gemma3")
        model.generation_config.use_cache, model.generation_config.cache_implementation = False, "static"
        shared = answerer((model, processor))
        self.assertEqual(
            [shared.answer(request("What?", video(1)))["reusedTokens"] > 0 for _ in range(2)], [False, True]
        )

    def test_turned_off_it_keeps_nothing(self) -> None:
        plain = answerer(build("qwen2_5_vl"), sharedPrefix=False)
        encodings = count_encodings(plain.model)
        reused = [plain.answer(request(question, video(1)))["reusedTokens"] for question in ("What?", "Why?")]
        self.assertEqual((reused, len(encodings), plain.media.entries), ([0, 0], 2, {}))

    def test_memory_is_bounded(self) -> None:
        shared = answerer(build("internvl"), maxTokens=1)
        sizes = []
        for seed in range(6):
            shared.answer(request("What?", video(seed)))
            sizes.append(tensor_bytes(shared.media.entries))
        self.assertEqual(sizes, [sizes[0] * min(count, MOST_FILES) for count in range(1, 7)])
        for seed in range(6):
            shared.answer(request("What?", video(seed, file="long.mp4")))
        self.assertEqual(len(shared.media.entries), MOST_ENTRIES)
        shared.media.most_bytes = sizes[0] - 1
        shared.answer(request("What?", video(9)))
        self.assertEqual(len(shared.media.entries), 1)
