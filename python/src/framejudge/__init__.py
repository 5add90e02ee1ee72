"""Evaluates video and image language models from Python, through FrameJudge's command line."""

from .client import FrameJudge
from .command import FrameJudgeError
from .results import Comparison, Result

__all__ = ["Comparison", "FrameJudge", "FrameJudgeError", "Result"]
