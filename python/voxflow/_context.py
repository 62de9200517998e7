"""A context of the library, whose long calls show progress and obey Ctrl-C."""

import atexit
import os
import queue
import sys
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from voxflow_command import opener

from voxflow import _library
from voxflow._errors import ERRORS, VoxflowError, VoxflowWarning
from voxflow._library import library

Progress = bool | Callable[[str], object] | None
LINE_SECONDS = 0.1


class _ProgressLine:
    """One line on standard error that is rewritten, as terminals and notebooks allow."""

    def __init__(self) -> None:
        self.width = 0
        self.shown_at = time.monotonic()

    def __call__(self, text: str) -> None:
        if time.monotonic() - self.shown_at >= LINE_SECONDS:
            print("\r" + text.ljust(self.width), end="", file=sys.stderr, flush=True)
            self.width = len(text)
            self.shown_at = time.monotonic()

    def clear(self) -> None:
        if self.width:
            print("\r" + " " * self.width + "\r", end="", file=sys.stderr, flush=True)


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


# A context keeps its device open and tuned, so each call takes one that an earlier call has left.
_idle: list[_library.Handle] = []


def _take_handle() -> _library.Handle:
    try:
        return _idle.pop()
    except IndexError:
        return _library.Handle(library.vf_context_create())


@atexit.register
def _free_idle_handles() -> None:
    while _idle:
        library.vf_context_free(_take_handle())


class Context:
    def __init__(self, progress: Progress, spell: Callable[[str], str]) -> None:
        """`spell` rewrites each of the library's messages in the caller's own names."""
        self.spell = spell
        self.handle = _take_handle()
        if not self.handle:
            raise MemoryError("not enough memory to start")
        self._line = _ProgressLine()
        wanted = _is_watched() if progress is None else progress
        self._show = wanted if callable(wanted) else self._line if wanted else None
        self._events: queue.SimpleQueue[tuple[int, str] | None] = queue.SimpleQueue()
        self._cancelled = threading.Event()
        self._warnings: list[str] = []
        self._listener = _library.Listener(self._listen)
        library.vf_context_set_listener(self.handle, self._listener, None)
        library.vf_context_set_opener(self.handle, opener)

    def close(self) -> None:
        self._line.clear()
        library.vf_context_set_listener(self.handle, _library.Listener(), None)
        _idle.append(self.handle)

    def _listen(self, event: Any, _user: object) -> bool:
        self._events.put((event.contents.kind, event.contents.text.decode(errors="replace")))
        return not self._cancelled.is_set()

    def run(self, function: Callable[..., int], *arguments: object) -> int:
        """Calls the library on another thread, so that this one can take signals.

        After Ctrl-C, or an exception from the progress function, it waits for the call to stop.
        """
        with ThreadPoolExecutor(1) as pool:
            try:
                call = pool.submit(function, self.handle, *arguments)
                call.add_done_callback(lambda _: self._events.put(None))
                while (event := self._events.get()) is not None:
                    kind, text = event
                    if kind == _library.WARNING:
                        self._warnings.append(self.spell(text))
                    elif self._show:
                        self._show(self.spell(text))
                return call.result()
            except BaseException:
                self._cancelled.set()
                _wait_through_interruptions(pool)
                raise

    def message(self) -> str:
        return self.spell(os.fsdecode(library.vf_context_message(self.handle)))

    def error(self, status: int) -> VoxflowError:
        return ERRORS.get(status, VoxflowError)(self.message())

    def check(self, status: int) -> None:
        if status:
            raise self.error(status)

    def issue_warnings(self, depth: int = 0) -> None:
        """On behalf of the caller's caller, or of one so many calls further up."""
        self._line.clear()
        for text in self._warnings:
            warnings.warn(text, VoxflowWarning, stacklevel=3 + depth)


def _wait_through_interruptions(pool: ThreadPoolExecutor) -> None:
    """The call still uses memory that is about to be freed, so a second Ctrl-C must wait too."""
    while True:
        try:
            return pool.shutdown()
        except KeyboardInterrupt:
            continue
