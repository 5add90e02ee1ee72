"""Runs one of the user's model classes for FrameJudge, which talks to it in JSON lines.

Usage: host.py MODULE_FILE CLASS_NAME
"""

from __future__ import annotations

import importlib
import inspect
import itertools
import math
import os
import site
import sys
import types
from pathlib import Path
from typing import Any

import framejudge_channel

RUN_PARAMETERS = 8
SYSTEM_PARAMETER = "system_prompt"
MOST_CHARACTERS = 8_000_000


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


class LoadedFiles:
    """Keeps track of the user's own modules and weights, so that FrameJudge notices when they change."""

    WEIGHTS = (".safetensors", ".bin", ".pt", ".pth", ".ckpt", ".gguf", ".onnx", ".npz")

    def __init__(self, module: Path) -> None:
        self.module = str(module)
        folders = [os.path.dirname(os.__file__), site.getusersitepackages(), *site.getsitepackages()]
        self.installed = tuple(os.path.join(folder, "") for folder in folders)
        self.opened: list[str] = []
        self.seen = {self.module, __file__, framejudge_channel.__file__}
        sys.addaudithook(self.on_event)

    def on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(arguments[0], (str, os.PathLike)):
            return
        path = os.path.abspath(arguments[0])
        if arguments[2] & (os.O_WRONLY | os.O_RDWR):
            self.seen.add(path)
        elif path.endswith(self.WEIGHTS):
            self.opened.append(path)
        elif path.endswith(("/config.json", "\\config.json", "adapter_config.json")):
            # Native code opens a checkpoint's weights unseen, so its folder stands for them.
            self.opened.append(os.path.dirname(path))

    def take_new(self, with_weights: bool) -> list[str]:
        modules = [
            vars(module).get("__file__")
            for module in list(sys.modules.values())
            if isinstance(module, types.ModuleType)
        ]
        weights, self.opened = (self.opened if with_weights else []), []
        new = {path for path in [*modules, *weights] if isinstance(path, str)} - self.seen
        self.seen |= new
        own = [
            path for path in new if os.path.isabs(path) and os.path.exists(path) and not path.startswith(self.installed)
        ]
        folder = os.path.dirname(self.module)
        return sorted(
            os.path.relpath(path, folder) if Path(path).anchor == Path(folder).anchor else path for path in own
        )


def load(file: Path, class_name: str) -> Any:
    sources = next((parent for parent in list(file.parents)[:3] if parent.name == "src"), None)
    root = sources or (file.parent.parent if file.parent.name == "model" else file.parent)
    sys.path[0] = str(root)
    os.chdir(root.parent if root.name == "src" else root)
    supply_base_class()
    module = importlib.import_module(".".join(file.relative_to(root).with_suffix("").parts))
    return getattr(module, class_name)()


def count_parameters(run: Any) -> int:
    parameters = inspect.signature(run).parameters.values()
    kinds = [
        parameter.kind
        for parameter in itertools.takewhile(lambda parameter: parameter.name != SYSTEM_PARAMETER, parameters)
    ]
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        return RUN_PARAMETERS
    return sum(kind in (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD) for kind in kinds)


def call(run: Any, arguments: list[Any], system: str | None) -> Any:
    """A Run with no parameter for the system prompt gets it at the start of the prompt."""
    keywords = {}
    parameter = inspect.signature(run).parameters.get(SYSTEM_PARAMETER)
    if parameter and (system or parameter.default is parameter.empty):
        keywords[SYSTEM_PARAMETER] = system
    elif system:
        arguments[1] = f"{system}\n\n{arguments[1]}"
    return run(*arguments[: count_parameters(run)], **keywords)


def set_seed(seed: int) -> None:
    """Seeds the generators of the libraries that the model has imported."""
    for name, function in (("random", "seed"), ("numpy.random", "seed"), ("torch", "manual_seed")):
        if name in sys.modules:
            getattr(sys.modules[name], function)(seed)


def answer(run: Any, request: dict[str, Any]) -> dict[str, Any]:
    if "seed" in request:
        set_seed(request["seed"])
    result = call(run, request["arguments"], request.get("system"))
    text, seconds = result if isinstance(result, (tuple, list)) and len(result) == 2 else (result, None)
    text = None if text is None else str(text)
    if text is not None and len(text) > MOST_CHARACTERS:
        return {
            "error": f"The reply has {len(text):,} characters, over the limit of {MOST_CHARACTERS:,}. Cap the tokens that the model generates."
        }
    return {"text": text, "seconds": seconds if isinstance(seconds, (int, float)) and 0 <= seconds < math.inf else None}


def main() -> None:
    channel = framejudge_channel.Channel()
    files = LoadedFiles(Path(sys.argv[1]))
    try:
        model = load(Path(sys.argv[1]), sys.argv[2])
        channel.send({"parameters": count_parameters(model.Run), "files": files.take_new(True)})
    except Exception:
        channel.send_traceback()
        return
    # A model may load its weights at its first call. What it opens later belongs to single questions.
    is_first = True
    while True:
        request = channel.receive()
        try:
            channel.send({**answer(model.Run, request), "files": files.take_new(is_first)})
            is_first = False
        except Exception:
            channel.send_traceback()


if __name__ == "__main__":
    main()
