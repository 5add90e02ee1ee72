"""Finds the command line, runs it, and reads its JSON."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any, Union
from urllib.parse import urlparse
from urllib.request import url2pathname

StrPath = Union[str, os.PathLike]
Flag = Union[str, float, os.PathLike, Sequence[Union[str, float]], None]

# These have no --no-NAME. Any other flag that is False is left out.
NEGATABLE = {"auto_log_dir", "batch", "judge", "ordered_output", "same_model", "subtitles", "tools", "wait"}


class FrameJudgeError(RuntimeError):
    """The command could not do its work. `kind` is that of its JSON error, such as "input" or "model"."""

    def __init__(self, message: str, kind: str = "internal") -> None:
        super().__init__(message)
        self.kind = kind


def _in_checkout() -> str | None:
    """The launcher of the clone that this package was installed from."""
    try:
        origin = json.loads(metadata.distribution("framejudge").read_text("direct_url.json") or "{}")
    except metadata.PackageNotFoundError:
        return None
    launcher = Path(url2pathname(urlparse(origin.get("url", "")).path)).parent / "bin" / "framejudge.js"
    return str(launcher) if "dir_info" in origin and launcher.is_file() else None


def find_command(given: StrPath | Sequence[str] | None) -> list[str]:
    found = given or os.environ.get("FRAMEJUDGE_CLI") or shutil.which("framejudge") or _in_checkout()
    if not found:
        raise FrameJudgeError(
            "FrameJudge's command line was not found. Put framejudge on the PATH, or set FRAMEJUDGE_CLI to bin/framejudge.js in a clone.",
            "config",
        )
    if not isinstance(found, (str, os.PathLike)):
        return list(found)
    path = str(found)
    # On Windows, npm's framejudge.cmd would pass prompts through the shell.
    behind_shim = Path(path).parent / "node_modules" / "framejudge" / "bin" / "framejudge.js"
    if path.lower().endswith(".cmd") and behind_shim.is_file():
        path = str(behind_shim)
    return ["node", path] if path.endswith(".js") else [path]


def to_arguments(flags: Mapping[str, Flag]) -> list[str]:
    """`max_side=448` is `--max-side=448`, `circular=True` is `--circular`, and a list repeats its flag."""
    arguments = []
    for name, value in flags.items():
        flag = name.replace("_", "-")
        if value is True:
            arguments.append(f"--{flag}")
        elif value is False:
            arguments += [f"--no-{flag}"] if name in NEGATABLE else []
        elif value is not None:
            values = value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
            arguments += [f"--{flag}={each}" for each in values]
    return arguments


def run(arguments: list[str], quiet: bool) -> Any:
    """Gives the command's JSON. An exit status of 1 comes with a result, so it is no error here."""
    try:
        # With no input, the command never waits for an answer.
        done = subprocess.run(
            arguments,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if quiet else None,
            encoding="utf-8",
        )
    except OSError as error:
        raise FrameJudgeError(f"{arguments[0]} could not be started: {error}", "config") from error
    try:
        output = json.loads(done.stdout)
    except ValueError:
        said = (done.stderr or done.stdout).strip()
        raise FrameJudgeError(f"framejudge ended with status {done.returncode} and no result. {said}".strip()) from None
    if isinstance(output, dict) and isinstance(output.get("error"), dict):
        raise FrameJudgeError(output["error"]["message"], output["error"]["kind"])
    return output
