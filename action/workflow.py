"""What a step says to GitHub's runner."""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


class Refusal(Exception):
    """The action cannot do what was asked."""

    def __init__(self, message: str, help: str) -> None:
        super().__init__(f"{message}\n  help: {help}")


def annotate(level: str, message: str) -> None:
    escaped = message.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=skillcue::{escaped}")


@contextmanager
def as_text() -> Iterator[None]:
    """Keeps the runner from obeying a skill's text that looks like one of its commands."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}")
    try:
        yield
    finally:
        print(f"::{token}::")


def append(variable: str, text: str) -> None:
    """Adds lines to the runner's file that `variable` names."""
    with Path(os.environ[variable]).open("a", encoding="utf-8", newline="\n") as file:
        file.write(text + "\n")


def set_output(name: str, value: object) -> None:
    end = secrets.token_hex(16)
    append("GITHUB_OUTPUT", f"{name}<<{end}\n{value}\n{end}")


def event() -> Any:
    """What started the workflow."""
    return json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_bytes())


def scratch() -> Path:
    """A folder outside the checkout, so that a pull request cannot bring trials of its own."""
    return Path(os.environ["RUNNER_TEMP"]) / "skillcue"
