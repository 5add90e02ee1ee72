"""Times evalica's bootstrap of Bradley-Terry ratings. Usage: peer_ratings.py BATTLES.json ROUNDS"""

import json
import sys
import time
from pathlib import Path
from typing import Any

import evalica
import numpy as np
import pandas as pd

WINNERS = {1: evalica.Winner.X, 0: evalica.Winner.Y, 0.5: evalica.Winner.Draw}


def as_ratings(strengths: np.ndarray) -> np.ndarray:
    points = 400 * np.log10(strengths)
    return 1000 + points - points.mean(axis=-1, keepdims=True)


def main(battles_file: str, rounds: int) -> dict[str, Any]:
    xs, ys, scores = json.loads(Path(battles_file).read_text())
    winners = [WINNERS[score] for score in scores]
    index = pd.Index(range(max(xs) + 1))
    started = time.perf_counter()
    # The default method, BCa, would fit once more for each battle.
    result = evalica.bootstrap(
        evalica.bradley_terry, xs, ys, winners, index=index, n_resamples=rounds, bootstrap_method="percentile", random_state=1
    )
    seconds = time.perf_counter() - started
    resampled = as_ratings(result.distribution.to_numpy())
    return {
        "seconds": seconds,
        "ratings": as_ratings(result.result.scores.sort_index().to_numpy()).tolist(),
        "deviation": float(resampled.std(axis=0, ddof=1).mean()),
        "version": evalica.__version__,
    }


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1], int(sys.argv[2]))))
