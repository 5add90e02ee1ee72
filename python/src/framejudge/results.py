"""What the commands give back."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Result:
    """A score sheet. Figures are from 0 to 100."""

    headline: float
    run_id: int | None
    """None for predictions that were scored and not kept."""
    sheet: dict[str, Any] = field(repr=False)
    """All of the command's JSON."""

    def metrics(self, prefix: str = "") -> dict[str, float]:
        """Every figure under a flat name, as `wandb.log` and TensorBoard's `add_scalar` take them."""
        sheet, tasks = self.sheet, self.sheet["tasks"]
        interval = sheet["metric_intervals"][sheet["headline_metric"]]
        figures = {
            **sheet["metrics"],
            **{f"task/{name}": task["accuracy"] for name, task in tasks.items()},
            "headline": self.headline,
            "headline_low": interval["low"],
            "headline_high": interval["high"],
            **{count: sum(task[count] for task in tasks.values()) for count in ("total", "unread", "failed")},
        }
        start = f"{prefix.rstrip('/')}/" if prefix else ""
        return {start + name: float(value) for name, value in figures.items()}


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
