"""Three checkpoints behind one served name, as a user's script would evaluate them. python-package.test.ts runs it."""

import json
import sys

from framejudge import FrameJudge

workspace, questions, baseline = sys.argv[1:]
judge = FrameJudge(workspace, quiet=True)
first, *later = [judge.evaluate(questions, "m", label="sft", step=step, mode="text-only") for step in (0, 100, 200)]
judge.save_baseline(first, baseline)
predicted = judge.score({0: "A", 1: "B"}, questions)
passed = [judge.compare(baseline, result, margin=2).passed for result in later]
print(json.dumps({"metrics": later[0].metrics("quiz"), "passed": passed, "predicted": predicted.metrics()}))
