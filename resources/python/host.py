"""Runs one of the user's model classes for FrameJudge, which talks to it in JSON lines.

Usage: host.py MODULE_FILE CLASS_NAME
"""

from __future__ import annotations

import importlib
import inspect
import json
import math
import os
import queue
import sys
import threading
import traceback
import types
from pathlib import Path
from typing import Any, TextIO

RUN_PARAMETERS = 8
MOST_CHARACTERS = 8_000_000


def take_channels() -> tuple[TextIO, TextIO]:
    """Keeps stdin and stdout for the protocol. Whatever the model prints, even from C, goes to stderr."""
    requests = os.fdopen(os.dup(0), "r", encoding="utf-8")
    replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def supply_base_class() -> None:
    """Wrappers subclass model.modelclass.Model, which is in StreamGaze's repository and may not be here."""
    try:
        importlib.import_module("model.modelclass")
    except ModuleNotFoundError as error:
        if error.name not in ("model", "model.modelclass"):
            raise
        base = types.ModuleType("model.modelclass")
        setattr(base, "Model", type("Model", (), {}))
        package = sys.modules.setdefault("model", types.ModuleType("model"))
        setattr(package, "modelclass", base)
        sys.modules["model.modelclass"] = base


def load(file: Path, class_name: str) -> Any:
    sources = next((parent for parent in list(file.parents)[:3] if parent.name == "src"), None)
    root = sources or (file.parent.parent if file.parent.name == "model" else file.parent)
    sys.path[0] = str(root)
    os.chdir(root.parent if root.name == "src" else root)
    supply_base_class()
    module = importlib.import_module(".".join(file.relative_to(root).with_suffix("").parts))
    return getattr(module, class_name)()


def count_parameters(run: Any) -> int:
    kinds = [parameter.kind for parameter in inspect.signature(run).parameters.values()]
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        return RUN_PARAMETERS
    return sum(kind in (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD) for kind in kinds)


def answer(run: Any, arguments: list[Any]) -> dict[str, Any]:
    result = run(*arguments[: count_parameters(run)])
    text, seconds = result if isinstance(result, (tuple, list)) and len(result) == 2 else (result, None)
    text = None if text is None else str(text)
    if text is not None and len(text) > MOST_CHARACTERS:
        return {"error": f"The reply has {len(text):,} characters, over the limit of {MOST_CHARACTERS:,}. Cap the tokens that the model generates."}
    return {"text": text, "seconds": seconds if isinstance(seconds, (int, float)) and 0 <= seconds < math.inf else None}


def main() -> None:
    requests, replies = take_channels()
    waiting: queue.Queue[str] = queue.Queue()

    def listen() -> None:
        """Ends the process with FrameJudge, even in the middle of a call, so that no model is left holding a GPU."""
        for line in requests:
            waiting.put(line)
        os._exit(0)

    def send(message: dict[str, Any]) -> None:
        replies.write(json.dumps(message) + "\n")
        replies.flush()

    def fail() -> None:
        traceback.print_exc()
        send({"error": traceback.format_exc()})

    threading.Thread(target=listen, daemon=True).start()
    try:
        model = load(Path(sys.argv[1]), sys.argv[2])
        send({"parameters": count_parameters(model.Run)})
    except Exception:
        fail()
        return
    while True:
        arguments = json.loads(waiting.get())
        try:
            send(answer(model.Run, arguments))
        except Exception:
            fail()


if __name__ == "__main__":
    main()
