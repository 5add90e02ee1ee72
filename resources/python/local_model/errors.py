"""The failures that FrameJudge reports in its own way."""

from __future__ import annotations


class PlainError(Exception):
    """Its message is for the user, and needs no traceback."""


def is_out_of_memory(error: BaseException) -> bool:
    """Only CUDA has an error class for it. The CPU's allocator and MPS raise a RuntimeError."""
    signs = (
        "out of memory",
        "can't allocate memory",
        "cannot allocate memory",
        "not enough memory",
        "invalid buffer size",
    )
    return isinstance(error, MemoryError) or (
        isinstance(error, (RuntimeError, OSError)) and any(sign in str(error).lower() for sign in signs)
    )
