"""Runs a transformers checkpoint for FrameJudge, which talks to it in JSON lines.

It first says which devices it has, then is told what to load, and then answers one request at a time.
"""

from __future__ import annotations

import gc
import traceback
from collections.abc import Callable
from typing import Any

from framejudge_channel import Channel
from local_model.errors import PlainError, is_out_of_memory


def attempt(channel: Channel, work: Callable[[], dict[str, Any]]) -> None:
    try:
        channel.send(work())
    except PlainError as error:
        channel.send({"error": str(error)})
    except Exception as error:
        traceback.print_exc()
        summary = "".join(traceback.format_exception_only(error)).strip()
        channel.send({"error": summary, "outOfMemory": is_out_of_memory(error)})


def describe() -> dict[str, Any]:
    from local_model.devices import accelerators

    return {"accelerators": accelerators()}


def main() -> None:
    channel = Channel()
    # The imports make millions of objects that are never freed, and collecting among them only takes time.
    gc.disable()
    attempt(channel, describe)
    answerer = None

    def handle(request: dict[str, Any]) -> dict[str, Any]:
        nonlocal answerer
        if answerer:
            return answerer.answer(request)
        from local_model.answering import Answerer
        from local_model.loading import load

        answerer = Answerer(*load(request), request)
        gc.freeze()
        gc.enable()
        return {}

    while True:
        attempt(channel, lambda: handle(channel.receive()))


if __name__ == "__main__":
    main()
