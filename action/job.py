"""One run of skillcue, saved as JSON, from which every other format is rendered."""

import json
import shutil
from pathlib import Path

import target_branch
from inputs import Inputs
from program import Finished, Program
from workflow import Refusal, annotate, append, scratch, set_output

FILES = ("report.html", "report.md", "report.xml", "report.sarif")
OUTCOMES = {0: "Passed", 1: "Failed", 2: "Bad input or usage", 3: "Could not measure"}


def store_dir() -> Path:
    return scratch() / "store"


class Job:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.program = Program(inputs)
        self.results = scratch() / f"results-{inputs.digest()}"
        # The shards' results are downloaded into one folder, so their names must differ.
        part = inputs.shard and inputs.shard.replace("/", "-of-")
        self.report = self.results / (f"shard-{part}.json" if part else "report.json")
        self.baseline = self.results / (f"baseline-{part}.json" if part else "baseline.json")

    def run(self) -> int:
        shutil.rmtree(self.results, ignore_errors=True)
        self.results.mkdir(parents=True)
        set_output("results", self.results)
        finished = self._merge(self.inputs.merge) if self.inputs.merge else self._test()
        if not self.report.exists():
            annotate("error", finished.error or f"skillcue exited with {finished.code}")
            return finished.code or 2
        if not self.inputs.shard:
            self._publish(finished.code)
        return finished.code

    def _test(self) -> Finished:
        inputs = self.inputs
        commit = target_branch.find(inputs.baseline)
        flags: list[str | Path] = []
        if commit and not any(word.split("=")[0] == "--baseline" for word in inputs.args):
            flags += self._measure_baseline(commit)
        if commit and inputs.only_changed:
            flags += ["--changed", commit]
        print("Running the tests")
        finished = self.program.run(
            *self._command(), *flags, "-o", self.report, "--", *inputs.paths
        )
        if inputs.is_live:
            self.program.run("prune", "--state-dir", store_dir())
        return finished

    def _command(self) -> list[str | Path]:
        inputs = self.inputs
        command = ["trigger", "--shard", inputs.shard] if inputs.shard else ["test"]
        return [*command, "--runtime", inputs.runtime, "--state-dir", store_dir(), *inputs.args]

    def _measure_baseline(self, commit: str) -> list[str | Path]:
        """Runs the same cases on `commit`. Stored trials make that free where it has run before."""
        command = self._command()
        if not self.inputs.shard and "--skip-tests" not in command:
            command.append("--skip-tests")
        print(f"Running the baseline, {commit[:12]}")
        with target_branch.checked_out(commit) as folder:
            paths = [path for path in map(_relative, self.inputs.paths) if (folder / path).exists()]
            if not paths:
                annotate("notice", f"no baseline: {commit[:12]} has none of the paths")
                return []
            finished = self.program.run(*command, "-o", self.baseline, "--", *paths, cwd=folder)
        return self._baseline_flags(finished)

    def _merge(self, folder: Path) -> Finished:
        shards = sorted(folder.rglob("shard-*-of-*.json"))
        baselines = sorted(folder.rglob("baseline-*-of-*.json"))
        if not shards:
            raise Refusal(
                f"there are no shards' results in {folder}",
                "upload each shard's `results` folder, and download them all to this one",
            )
        flags: list[str | Path] = []
        if baselines and self.inputs.baseline != "none":
            merged = self.program.run("report", "-o", self.baseline, "--", *baselines, quiet=True)
            flags = self._baseline_flags(merged)
        return self.program.run(
            "report", *self.inputs.args, *flags, "-o", self.report, "--", *shards
        )

    def _baseline_flags(self, finished: Finished) -> list[str | Path]:
        """Only a whole baseline is used: a regression in a case that it lacks would pass."""
        saved = json.loads(self.baseline.read_bytes()) if self.baseline.exists() else {}
        trigger = saved["trigger"] if saved.get("kind") == "test" else saved
        if trigger and not trigger["stopped"] and not trigger["tests_errored"]:
            # Words are only a hint, so an offline change fails no job that did not ask for that.
            advisory = [] if {"--strict", "--advisory"} & set(self.inputs.args) else ["--advisory"]
            return ["--baseline", self.baseline, *advisory]
        self.baseline.unlink(missing_ok=True)
        # A target that only has no suite yet gives no reason, and needs no warning.
        reasons = [stop["message"] for stop in saved.get("stops", [])] + [finished.error]
        if trigger:
            reasons.append("some of its cases could not be measured")
        if any(reasons):
            annotate("warning", f"no baseline: {next(filter(None, reasons))}")
        return []

    def _publish(self, code: int) -> None:
        self.program.run("report", self.report)
        for name in FILES:
            self._render(self.results / name)
        markdown = (self.results / "report.md").read_text(encoding="utf-8")
        append("GITHUB_STEP_SUMMARY", f"**{OUTCOMES.get(code, 'Failed')}**\n\n{markdown}")
        print(self._render(scratch() / "annotations", "--format", "github"), end="")

    def _render(self, file: Path, *flags: str) -> str:
        # `report` exits as the run did, so only the file shows that it worked.
        file.unlink(missing_ok=True)
        finished = self.program.run("report", self.report, *flags, "-o", file, quiet=True)
        if not file.exists():
            raise Refusal(f"cannot render {file.name}: {finished.error}", "see report.json")
        return file.read_text(encoding="utf-8")


def _relative(path: str) -> Path:
    """A path that was written with `github.workspace` must lead into the baseline's files too."""
    given = Path(path)
    if given.is_absolute() and given.resolve().is_relative_to(Path.cwd()):
        return given.resolve().relative_to(Path.cwd())
    return given
