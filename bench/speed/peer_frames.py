"""Times one library at turning questions into JPEG frames. Usage: peer_frames.py LIBRARY QUESTIONS.json SAMPLE.jpg CORES

Each question is served by itself, as evaluation scripts do, and otherwise the library gets every advantage: one process
for each core, a reader that stays open, and the frame numbers and keyframes for free. Imports are not timed.
The library "floor" is the least that any program must do: it decodes each needed packet once, and makes no picture.
"""

import bisect
import functools
import importlib
import importlib.metadata
import itertools
import json
import multiprocessing
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np

# OpenCV seeks to this many frames before the one asked for.
OPENCV_RUN_UP = 16


class Question(NamedTuple):
    path: str
    width: int
    height: int
    frames: list[int]
    keyframes: list[int]

    def keyframe_before(self, frame: int) -> int:
        return self.keyframes[max(0, bisect.bisect_right(self.keyframes, frame) - 1)]


@functools.lru_cache(maxsize=1)
def open_decord(path: str, width: int, height: int) -> Any:
    import decord

    return decord.VideoReader(path, width=width, height=height, num_threads=1)


def with_decord(question: Question) -> Iterator[np.ndarray]:
    reader = open_decord(question.path, question.width, question.height)
    for rgb in reader.get_batch(question.frames).asnumpy():
        yield cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)


@functools.lru_cache(maxsize=1)
def open_pyav(path: str) -> Any:
    import av

    container = av.open(path)
    container.streams.video[0].thread_count = 1
    return container, av.video.reformatter.VideoReformatter()


def decoded_by_pyav(question: Question) -> Iterator[Any]:
    """Seeks to each group of pictures, stops at its last wanted frame, and skips unwanted non-reference frames."""
    container, _ = open_pyav(question.path)
    stream = container.streams.video[0]
    ticks = 1 / (stream.base_rate * stream.time_base)
    for keyframe, frames in itertools.groupby(question.frames, question.keyframe_before):
        wanted = {round(frame * ticks) for frame in frames}
        container.seek(round(keyframe * ticks), stream=stream)
        unsent = set(wanted)
        for packet in container.demux(stream):
            stream.codec_context.skip_frame = "DEFAULT" if packet.pts in wanted else "NONREF"
            unsent.discard(packet.pts)
            decoded = packet.decode() + ([] if unsent else stream.codec_context.decode(None))
            yield from (frame for frame in decoded if frame.pts in wanted)
            if not unsent:
                break


def with_pyav(question: Question) -> Iterator[np.ndarray]:
    _, reformatter = open_pyav(question.path)
    size = {"width": question.width, "height": question.height}
    for frame in decoded_by_pyav(question):
        yield reformatter.reformat(frame, format="bgr24", interpolation="BICUBIC", **size).to_ndarray()


@functools.lru_cache(maxsize=1)
def open_opencv(path: str) -> cv2.VideoCapture:
    return cv2.VideoCapture(path, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])


def with_opencv(question: Question) -> Iterator[np.ndarray]:
    """Seeks only where that skips frames, and converts only those that are wanted."""
    capture = open_opencv(question.path)
    position = int(capture.get(cv2.CAP_PROP_POS_FRAMES))
    for frame in question.frames:
        if frame < position or question.keyframe_before(frame - OPENCV_RUN_UP) > position:
            capture.set(cv2.CAP_PROP_POS_FRAMES, frame)
            position = frame
        for _ in range(frame - position):
            capture.grab()
        _, bgr = capture.read()
        position = frame + 1
        size = (question.width, question.height)
        yield bgr if bgr.shape[1::-1] == size else cv2.resize(bgr, size, interpolation=cv2.INTER_CUBIC)


# The reader, the module and the package of each.
LIBRARIES = {
    "decord": (with_decord, "decord", "decord"),
    "PyAV": (with_pyav, "av", "av"),
    "OpenCV": (with_opencv, "cv2", "opencv-python-headless"),
    "floor": (decoded_by_pyav, "av", "av"),
}


def warm_up(library: str, ready: Any) -> None:
    importlib.import_module(LIBRARIES[library][1])
    cv2.setNumThreads(1)
    ready.wait()


def answer(library: str, question: Question) -> tuple[int, bytes]:
    """How many frames came, and the last of them."""
    pictures = LIBRARIES[library][0](question)
    if library == "floor":
        return sum(1 for _ in pictures), b""
    jpegs = [cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 90])[1] for bgr in pictures]
    return len(jpegs), jpegs[-1].tobytes()


def shared_out(question: Question, parts: int) -> list[Question]:
    return [question._replace(frames=frames.tolist()) for frames in np.array_split(question.frames, parts)]


def by_group(questions: list[Question]) -> list[Question]:
    """One question for each group of pictures, with the frames that any question wants of it."""
    groups: dict[tuple[str, int], Question] = {}
    for question in questions:
        for frame in question.frames:
            key = (question.path, question.keyframe_before(frame))
            groups.setdefault(key, question._replace(frames=[])).frames.append(frame)
    return [group._replace(frames=sorted(set(group.frames))) for group in groups.values()]


def main(library: str, questions_file: str, sample_file: str, cores: int) -> dict[str, Any] | None:
    try:
        version = importlib.metadata.version(LIBRARIES[library][2])
    except importlib.metadata.PackageNotFoundError:
        return None
    questions = [Question(**fields) for fields in json.loads(Path(questions_file).read_text())]
    if library == "floor":
        questions = by_group(questions)
    elif len(questions) == 1:
        questions = shared_out(questions[0], 4 * cores)
    ready = multiprocessing.Barrier(cores + 1)
    with multiprocessing.Pool(cores, warm_up, (library, ready)) as pool:
        ready.wait(timeout=120)
        started = time.perf_counter()
        answers = pool.map(functools.partial(answer, library), questions, chunksize=1)
        seconds = time.perf_counter() - started
    Path(sample_file).write_bytes(answers[-1][1])
    return {"seconds": seconds, "frames": sum(count for count, _ in answers), "version": version}


if __name__ == "__main__":
    print(json.dumps(main(sys.argv[1], sys.argv[2], sys.argv[3], int(sys.argv[4]))))
