"""The devices that torch can use here."""

from __future__ import annotations

from typing import Any

import torch


def accelerators() -> list[dict[str, Any]]:
    """Each GPU's name in torch, its memory in bytes, and whether it computes in bfloat16."""
    if torch.cuda.is_available():
        gpus = [torch.cuda.get_device_properties(index) for index in range(torch.cuda.device_count())]
        return [
            {"device": f"cuda:{index}", "memory": gpu.total_memory, "bfloat16": gpu.major >= 8}
            for index, gpu in enumerate(gpus)
        ]
    if torch.backends.mps.is_available():
        has_bfloat16 = torch.backends.mps.is_macos_or_newer(14, 0)
        return [{"device": "mps", "memory": torch.mps.recommended_max_memory(), "bfloat16": has_bfloat16}]
    return []
