"""The JSON lines between FrameJudge and a Python process that holds a model."""

from __future__ import annotations

import json
import os
import queue
import signal
import sys
import threading
import traceback
from typing import Any


class Channel:
    """Keeps stdin and stdout for the protocol. Whatever the model prints, even from C, goes to stderr."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "r", encoding="utf-8")
        self._replies = os.fdopen(os.dup(1), "w", encoding="utf-8")
        self._waiting: queue.Queue[str] = queue.Queue()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        """Ends the process with FrameJudge, even in the middle of a call, so that no model is left holding a GPU."""
        for line in self._requests:
            self._waiting.put(line)
        if sys.platform != "win32" and os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)  # with the workers that it has started
        os._exit(0)

    def receive(self) -> dict[str, Any]:
        return json.loads(self._waiting.get())

    def send(self, message: dict[str, Any]) -> None:
        self._replies.write(json.dumps(message) + "\n")
        self._replies.flush()

    def send_traceback(self) -> None:
        traceback.print_exc()
        self.send({"error": traceback.format_exc()})
