"""What an import or an export tells its user."""

import os
import re
import sys
import time
import warnings

SECONDS_BETWEEN_LOGGED_STEPS = 10
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Refusal(Exception):
    """The cause for which a file is not read or written, as the end of a sentence."""


def silence_libraries() -> None:
    """Gramps loads GTK, which complains of the missing screen. Python's own output stays."""
    warnings.simplefilter("ignore")
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1, errors="replace")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def plain(text: str) -> str:
    """Text from a file, on one line and unable to steer the terminal."""
    return " ".join(CONTROL.sub(" ", text).split())


def say(text: str) -> None:
    print(f"==> {plain(text)}", file=sys.stderr)


def detail(text: str) -> None:
    print(f"    {plain(text)}", file=sys.stderr)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


class Progress:
    """A line that counts up in place on a terminal, and is repeated now and then in a log."""

    def __init__(self, task: str) -> None:
        self.task = f"==> {plain(task)}"
        self.in_place = sys.stderr.isatty()
        self.percent = 0
        self.shown_at = time.monotonic()

    def __enter__(self) -> "Progress":
        print(self.task, end="" if self.in_place else "\n", file=sys.stderr, flush=True)
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self.in_place:
            print("" if failure else f"\r{self.task}: 100%", file=sys.stderr)

    def step(self, current: float, total: float = 100, prev: int | None = None) -> None:
        percent = min(99, int(100 * current / max(total, 1)))
        if percent <= self.percent:
            return
        self.percent = percent
        if self.in_place:
            print(f"\r{self.task}: {percent}%", end="", file=sys.stderr, flush=True)
        elif time.monotonic() - self.shown_at > SECONDS_BETWEEN_LOGGED_STEPS:
            self.shown_at = time.monotonic()
            print(f"{self.task}: {percent}%", file=sys.stderr)
