"""Builds skillcue, and runs it."""

import hashlib
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from inputs import Inputs
from workflow import Refusal, as_text, scratch

SOURCE = Path(__file__).resolve().parent.parent
ERROR_LINES = 10
# What is written to these files reaches later steps, one of which holds the token.
RUNNER_FILES = ("GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT")


def build_dir() -> Path:
    return scratch() / "program"


def build_key() -> str:
    """Names a build in the cache. The action's own ref would not do, as a tag can move."""
    digest = hashlib.sha256()
    for file in [SOURCE / "Cargo.toml", SOURCE / "Cargo.lock", *sorted(SOURCE.glob("src/**/*"))]:
        if file.is_file():
            digest.update(file.relative_to(SOURCE).as_posix().encode() + b"\0" + file.read_bytes())
    system = (os.environ.get(name, "") for name in ("RUNNER_OS", "RUNNER_ARCH", "ImageOS"))
    return "-".join(["skillcue-program", *system, digest.hexdigest()[:32]])


def build() -> int:
    cargo = shutil.which("cargo")
    if cargo is None:
        raise Refusal("building skillcue needs Rust", "install it first, or set `program`")
    # Run from our own folder, so that the tested repository cannot choose the toolchain.
    command = [cargo, "install", "--locked", "--path", ".", "--root", str(build_dir())]
    return subprocess.run(command, cwd=SOURCE).returncode


@dataclass(frozen=True)
class Finished:
    code: int
    error: str
    """The last `error:` that it printed, if any, with the lines of help under it."""


class Program:
    def __init__(self, inputs: Inputs) -> None:
        folder = None if inputs.program else build_dir() / "bin"
        found = shutil.which(inputs.program or "skillcue", path=folder)
        if found is None:
            raise Refusal(
                f"{inputs.program or 'the built skillcue'} was not found",
                "`program` takes a name on PATH, or the path of a file that can be run",
            )
        self.file = Path(found).absolute()
        kept = {name: value for name, value in os.environ.items() if name not in RUNNER_FILES}
        self._environment = kept | inputs.login

    def run(self, *args: str | Path, cwd: Path | None = None, quiet: bool = False) -> Finished:
        if quiet:
            return self._run(args, cwd, echo=False)
        with as_text():
            return self._run(args, cwd, echo=True)

    def _run(self, args: tuple[str | Path, ...], cwd: Path | None, echo: bool) -> Finished:
        error: list[str] = []
        # One pipe for both streams keeps every line between the marks of `as_text`.
        with subprocess.Popen(
            [self.file, *args],
            cwd=cwd,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as child:
            for line in child.stdout or ():
                if echo:
                    print(line.rstrip("\n"))
                if line.startswith("error: "):
                    error = [line.removeprefix("error: ")]
                elif 0 < len(error) < ERROR_LINES:
                    error.append(line)
        # Ended by a signal, it has measured nothing for certain.
        code = child.returncode if child.returncode >= 0 else 3
        return Finished(code, "".join(error).strip())
