"""One method for each command that a training loop needs."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from .command import Flag, FrameJudgeError, StrPath, find_command, run, to_arguments
from .results import Comparison, Result


def _name(run: Result | int | StrPath) -> str:
    if not isinstance(run, Result):
        return str(run)
    if run.run_id is None:
        raise FrameJudgeError("Scored predictions are no run. Give score() keep_as=NAME to store them as one.", "input")
    return str(run.run_id)


def _plain(value: Any) -> Any:
    """For NumPy's and torch's numbers and arrays."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A prediction is text, a number or a list, and not {type(value).__name__}.")


class FrameJudge:
    """Keyword arguments are the command's flags: `max_side=448` is `--max-side 448`.

    `command` is the `framejudge` program. Left out, it is FRAMEJUDGE_CLI, the one on the PATH, or that of the clone
    which this package was installed from. With `quiet`, progress and warnings are not printed.
    """

    def __init__(
        self,
        workspace: StrPath | None = None,
        *,
        config: StrPath | None = None,
        command: StrPath | Sequence[str] | None = None,
        quiet: bool = False,
    ) -> None:
        self._command = [*find_command(command), "--json", *to_arguments({"workspace": workspace, "config": config})]
        self._quiet = quiet

    def call(self, command: str, /, *arguments: StrPath | int, **flags: Flag) -> Any:
        """Runs any command, such as "diagnose" or "models list", and gives its JSON."""
        return run([*self._command, *command.split(), *to_arguments(flags), "--", *map(str, arguments)], self._quiet)

    def evaluate(
        self,
        dataset: StrPath,
        model: str | None = None,
        *,
        label: str | None = None,
        step: int | None = None,
        **flags: Flag,
    ) -> Result:
        """Runs a model on a dataset's name, a benchmark's id or a file. The same call again buys no reply twice."""
        sheet = self.call("run", dataset, model=model, label=label, step=step, **flags)
        if "headline" not in sheet:
            raise FrameJudgeError(f"The run has no scores yet: it is {sheet.get('status', 'a dry run')}.", "cancelled")
        return Result.of(sheet, sheet["run_id"])

    def score(
        self, predictions: Mapping[Any, Any], dataset: StrPath, *, keep_as: str | None = None, **flags: Flag
    ) -> Result:
        """Scores replies, by item id, against the questions in a file or folder. No model is called.

        With `keep_as` they are also stored as a run of that model name, which `compare` takes and the app shows.
        """
        rows = ({"id": str(item), "prediction": reply} for item, reply in predictions.items())
        with tempfile.TemporaryDirectory() as folder:
            # The file's name becomes the model's.
            path = Path(folder, re.sub(r"[^\w.-]", "_", keep_as or "predictions") + ".jsonl")
            path.write_text("".join(json.dumps(row, default=_plain) + "\n" for row in rows), encoding="utf-8")
            sheet = self.call("score", path, dataset=dataset, **flags)
            if keep_as is None:
                return Result.of(sheet, None)
            reading = {name: value for name, value in flags.items() if name not in ("reader", "items")}
            name = self.call("import", dataset, **reading)["dataset"]["name"]
            kept = self.call("import", path, name=name, predictions_are=flags.get("predictions_are"))
        return Result.of(sheet, kept["runs"][0]["id"])

    def compare(self, baseline: Result | int | StrPath, run: Result | int | str, *, margin: float = 0) -> Comparison:
        """Pairs a run with an earlier one, or with a baseline file, item by item."""
        details = self.call("compare", _name(baseline), _name(run), fail_if_worse=margin)
        overall = details["overall"]
        passed = details["gate"]["passed"]
        return Comparison(overall["difference"], overall["low"], overall["high"], overall["verdict"], passed, details)

    def save_baseline(self, run: Result | int | str, path: StrPath) -> None:
        """Writes the small file that `compare` takes in place of a run."""
        self.call("export", _name(run), format="baseline", out=path)
