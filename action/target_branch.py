"""The commit that a run is compared with."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workflow import Refusal, event, scratch

HELP = (
    "run actions/checkout first, with `fetch-depth: 0` if it keeps no credentials; "
    "or set `baseline: none`"
)


def find(baseline: str) -> str | None:
    """The commit that the input `baseline` means, fetched if need be."""
    name = _target() if baseline == "target" else baseline
    if name is None or baseline == "none":
        return None
    commit = _ask("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}") or _fetch(name)
    # What the other branch did after this one left it is no change of ours.
    short = _git("rev-parse", "--short=12", _ask("merge-base", commit, "HEAD") or commit)
    # skillcue would take a file of that name for the baseline, and a pull request can add one.
    if Path(short).exists():
        raise Refusal(f"{short} is both a file and the baseline's commit", "rename the file")
    return short


def has_same_skill(commit: str, folder: str) -> bool:
    """Whether the skill in `folder` is surely as it was at `commit`, its suites aside."""
    suites = [f":(exclude,literal){Path(folder, name)}" for name in ["evals", "tests"]]
    files = ["--", f":(literal){folder}", *suites]
    # git's diff sees neither through a link nor into a file that it does not track.
    top = Path(folder)
    has_link = top.resolve() != Path(os.path.abspath(top)) or any(
        path.is_symlink() for path in top.rglob("*")
    )
    is_tracked = _ask("ls-files", "--", f":(literal){top / 'SKILL.md'}")
    if has_link or not is_tracked or _ask("ls-files", "--others", "--exclude-standard", *files):
        return False
    return _ask("diff", "--quiet", commit, *files) is not None


@contextmanager
def checked_out(commit: str) -> Iterator[Path]:
    """The files of `commit`, in a folder outside the checkout."""
    with tempfile.TemporaryDirectory(dir=scratch()) as parent:
        # A skill at the top of its repository is named by that folder.
        folder = Path(parent) / Path.cwd().name
        _git("worktree", "add", "--detach", str(folder), commit)
        try:
            yield folder
        finally:
            _ask("worktree", "remove", "--force", str(folder))


def paths_in(folder: Path, paths: list[str]) -> list[str]:
    """Those of `paths` that a checked-out commit has."""
    return [path for path in map(_relative, paths) if (folder / path).exists()]


def _relative(path: str) -> str:
    """A path that was written with `github.workspace` must lead into the baseline's files too."""
    given = Path(path)
    if given.is_absolute() and given.resolve().is_relative_to(Path.cwd()):
        return str(given.resolve().relative_to(Path.cwd()))
    return path


def _target() -> str | None:
    if queued := event().get("merge_group"):
        return str(queued["base_sha"])
    request = event().get("pull_request")
    if request is None:
        return None
    # The usual checkout is a trial merge, whose first parent may be newer than the event's base.
    # A shallow clone hides a commit's parents from all but its raw text.
    header = _git("cat-file", "commit", "HEAD").split("\n\n")[0].splitlines()
    parents = [line.split()[1] for line in header if line.startswith("parent ")]
    return parents[0] if parents[1:] == [request["head"]["sha"]] else str(request["base"]["sha"])


def _fetch(name: str) -> str:
    # A depth would cut off the history of a full clone, which later steps may need.
    depth = ["--depth=1"] if _git("rev-parse", "--is-shallow-repository") == "true" else []
    _git("fetch", "--no-tags", *depth, "--end-of-options", "origin", name.removeprefix("origin/"))
    return _git("rev-parse", "FETCH_HEAD^{commit}")


def _ask(*args: str) -> str | None:
    try:
        return _git(*args)
    except Refusal:
        return None


def _git(*args: str) -> str:
    try:
        done = subprocess.run(
            ["git", *args], capture_output=True, encoding="utf-8", errors="replace"
        )
    except OSError as error:
        raise Refusal(f"the baseline needs git: {error}", HELP) from error
    if done.returncode != 0:
        raise Refusal(f"cannot get the baseline: git {args[0]}: {done.stderr.strip()}", HELP)
    return done.stdout.strip()
