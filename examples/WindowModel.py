"""The smallest wrapper that FrameJudge can run. A real one loads its weights in __init__ and looks at the video in Run."""

from pathlib import Path

from model.modelclass import Model


class WindowModel(Model):
    def __init__(self) -> None:
        print("Loaded. Whatever is printed goes to the model's log.")

    def name(self) -> str:
        return "WindowModel"

    def Run(self, file: str, inp: str, start_time: float, end_time: float, question_time: float, omni: bool, proactive: bool) -> str:
        print(f"Asked about {Path(file).name} from {start_time} to {end_time} s")
        return "No" if "yes or no" in inp.lower() else "A"
