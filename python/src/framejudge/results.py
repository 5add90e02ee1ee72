"""What the commands give back."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Result:
    """A score sheet. Figures are from 0 to 100."""

    headline: float
    """NaN for a release whose keys are all withheld."""
    run_id: int | None
    """None for predictions that were scored and not kept."""
    sheet: dict[str, Any] = field(repr=False)
    """All of the command's JSON."""

    @classmethod
    def of(cls, sheet: dict[str, Any], run_id: int | None) -> Result:
        return cls(math.nan if sheet["headline"] is None else sheet["headline"], run_id, sheet)

    def metrics(self, prefix: str = "") -> dict[str, float]:
        """Every figure under a flat name, as `wandb.log` and TensorBoard's `add_scalar` take them."""
        sheet, tasks = self.sheet, self.sheet["tasks"]
        interval = sheet["metric_intervals"].get(sheet["headline_metric"]) or {}
        figures = {
            **sheet["metrics"],
            **{f"task/{name}": task["accuracy"] for name, task in tasks.items()},
            "headline": self.headline,
            "headline_low": interval.get("low"),
            "headline_high": interval.get("high"),
            **{count: sum(task[count] for task in tasks.values()) for count in ("total", "unread", "failed")},
        }
        start = f"{prefix.rstrip('/')}/" if prefix else ""
        return {start + name: float(value) for name, value in figures.items() if value is not None}


@dataclass(frozen=True)
class Comparison:
    """A run against its baseline, in points of the headline, with a paired 95% interval."""

    difference: float
    low: float
    high: float
    verdict: str
    """One of "better", "worse", "unclear" and "too-few-videos"."""
    passed: bool
    """False if the run is worse by more than the margin, beyond chance."""
    details: dict[str, Any] = field(repr=False)
    """All of the command's JSON."""
