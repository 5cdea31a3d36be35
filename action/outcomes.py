"""Which outcome tests a change calls for. Finding out costs nothing."""

from pathlib import Path
from typing import Any

import target_branch
from inputs import Inputs
from program import Program
from results import load
from workflow import Refusal, scratch


class Chooser:
    def __init__(self, program: Program, inputs: Inputs) -> None:
        self._program = program
        self._inputs = inputs
        self._error = ""

    def changed_skills(self, commit: str) -> tuple[list[str], list[str]]:
        """The edited skills and the added ones. Any other would be compared with itself."""
        report = self._require("test", "--skip-tests", "--changed", commit)
        # A change to the settings or to a suite lists skills that are themselves as they were.
        checked = (report.get("check") or {}).get("skills", [])
        folders = [(it["name"], it["skill_dir"]) for it in checked]
        changed = [it for it in report["changed"]["skills"] if _differs(it, folders, commit)]
        if not changed:
            return [], []
        with target_branch.checked_out(commit) as folder:
            paths = target_branch.paths_in(folder, self._inputs.paths)
            edited = [
                skill
                for skill in changed
                if paths and self._look(["eval", "--list", f"--skill={skill}"], paths, folder)
            ]
        return edited, [skill for skill in changed if skill not in edited]

    def has_work(self, flags: list[str]) -> bool:
        """A suite that cannot be read counts, so that `eval` reports it."""
        listed = self._require("eval", "--list", *self._inputs.eval_args, *flags)
        return bool(listed["errors"]) or not all(case["not_run"] for case in listed["cases"])

    def _require(self, *words: str) -> Any:
        if report := self._look(list(words), self._inputs.paths):
            return report
        raise Refusal(f"cannot choose the outcome tests: {self._error}", "check `eval-args`")

    def _look(self, words: list[str], paths: list[str], cwd: Path | None = None) -> Any:
        file = scratch() / "look.json"
        file.unlink(missing_ok=True)
        flags: list[str | Path] = ["--state-dir", scratch() / "look", "-o", file]
        self._error = self._program.run(*words, *flags, "--", *paths, cwd=cwd, quiet=True).error
        return load(file)


def _differs(skill: str, folders: list[tuple[str, str]], commit: str) -> bool:
    """Several folders may hold the name. With none, nothing shows that the skill is as it was."""
    own = [folder for name, folder in folders if name == skill]
    return not own or not all(target_branch.has_same_skill(commit, folder) for folder in own)
