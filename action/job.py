"""The runs of skillcue that one use of the action makes. Each is saved as JSON."""

import json
import shutil
from dataclasses import asdict
from pathlib import Path

import target_branch
from cost import Cost
from inputs import Inputs, has_flag
from outcomes import Chooser
from program import Finished, Program
from results import Results, load
from workflow import Refusal, annotate, scratch, set_output

Words = list[str | Path]


def store_dir() -> Path:
    return scratch() / "store"


class Job:
    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.program = Program(inputs)
        self.folder = scratch() / f"results-{inputs.digest()}"
        self.results = Results(self.program, self.folder)

    def run(self) -> int:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        set_output("results", self.folder)
        try:
            if self.inputs.merge:
                self._merge(self.inputs.merge)
            else:
                self._measure()
        except Refusal as refusal:
            self.results.add_error(2, str(refusal))
        set_output("cost", self.results.cost.output())
        if self.inputs.shard:
            receipt = {"version": 1, "code": self.results.code, "cost": asdict(self.results.cost)}
            self._file("job").write_text(json.dumps(receipt), encoding="utf-8")
        else:
            self.results.publish()
        return self.results.code

    def _file(self, name: str) -> Path:
        """The shards' results are downloaded into one folder, so their names must differ."""
        part = f"-{self.inputs.shard.replace('/', '-of-')}" if self.inputs.shard else ""
        return self.folder / f"{name}{part}.json"

    def _measure(self) -> None:
        inputs = self.inputs
        commit = target_branch.find(inputs.baseline)
        if not inputs.shard:
            self._test(commit)
        elif inputs.runtime != "offline" or not inputs.eval:
            self._trigger_shard(inputs.shard, commit)
        # What refused the first run, such as a wrong path, would refuse this one too.
        if inputs.eval and not self.results.errors:
            self._eval(inputs.eval, commit)
        if inputs.is_live:
            self.program.run("prune", "--state-dir", store_dir())

    def _test(self, commit: str | None) -> None:
        words: Words = ["test", "--runtime", self.inputs.runtime, *self.inputs.args]
        if commit and not has_flag(self.inputs.args, "--baseline"):
            words += self._baseline_flags(commit)
        if commit and self.inputs.only_changed:
            words += ["--changed", commit]
        print("Running the tests")
        report = self._file("report")
        self.results.add(report, self._spend(words, report, self.inputs.paths))

    def _eval(self, agent: str, commit: str | None) -> None:
        inputs = self.inputs
        shard = ["--shard", inputs.shard] if inputs.shard else []
        runs = self._outcome_runs(commit)
        if not runs:
            annotate("notice", "no outcome test ran, as no changed skill has a case to run")
        for name, flags in runs.items():
            print("Running the outcome tests")
            words: Words = ["eval", "--runtime", agent, *inputs.eval_args, *flags, *shard]
            report = self._file(name)
            self.results.add(report, self._spend(words, report, inputs.paths))

    def _outcome_runs(self, commit: str | None) -> dict[str, list[str]]:
        """The flags of each run of `eval`, by the name of its report."""
        given = self.inputs.eval_args
        if commit is None or has_flag(given, "--skill") or has_flag(given, "--against"):
            return {"eval": []}
        chooser = Chooser(self.program, self.inputs)
        edited, added = chooser.changed_skills(commit)
        runs = {}
        # A new skill has no old version, so it is compared with having no skill.
        kinds = [("eval", edited, ["--against", commit]), ("new-eval", added, [])]
        for name, skills, against in kinds:
            flags = [f"--skill={skill}" for skill in skills]
            if skills and chooser.has_work(flags):
                runs[name] = flags + against
        return runs

    def _spend(
        self, words: Words, report: Path, paths: list[str], cwd: Path | None = None
    ) -> Finished:
        """Runs a command that may cost money, with what is left under the cap."""
        cost, cap = self.results.cost, self.inputs.max_cost
        capped = [] if cap is None else ["--max-cost", f"{max(cap - cost.dollars, 0):.6g}"]
        finished = self.program.run(
            *words, *capped, "--state-dir", store_dir(), "-o", report, "--", *paths, cwd=cwd
        )
        cost.add_report(load(report))
        return finished

    def _baseline_flags(self, baseline: str | Path) -> Words:
        # Words are only a hint, so an offline change fails no job that did not ask for that.
        advisory = [] if {"--strict", "--advisory"} & set(self.inputs.args) else ["--advisory"]
        return ["--baseline", baseline, *advisory]

    def _trigger_shard(self, shard: str, commit: str | None) -> None:
        inputs = self.inputs
        words: Words = ["trigger", "--shard", shard, "--runtime", inputs.runtime, *inputs.args]
        if commit and not has_flag(inputs.args, "--baseline"):
            words += self._shard_baseline(words, commit)
        print("Running the tests")
        report = self._file("shard")
        self.results.add(report, self._spend(words, report, inputs.paths))

    def _shard_baseline(self, words: Words, commit: str) -> Words:
        """A shard takes no git ref, so the same shard is run on the files of `commit` first."""
        print(f"Running the baseline, {commit}")
        with target_branch.checked_out(commit) as folder:
            paths = target_branch.paths_in(folder, self.inputs.paths)
            if not paths:
                annotate("notice", f"no baseline: {commit} has none of the paths")
                return []
            finished = self._spend(words, self._file("baseline"), paths, cwd=folder)
        return self._saved_baseline(finished)

    def _saved_baseline(self, finished: Finished) -> Words:
        """Only a whole baseline is used: a regression in a case that it lacks would pass."""
        file = self._file("baseline")
        saved = load(file)
        if saved and not saved["stopped"] and not saved["tests_errored"]:
            return self._baseline_flags(file)
        file.unlink(missing_ok=True)
        annotate("warning", f"no baseline: {finished.error or 'some cases could not be measured'}")
        return []

    def _merge(self, folder: Path) -> None:
        def saved(name: str) -> list[Path]:
            return sorted(folder.rglob(f"{name}-*-of-*.json"))

        def join(name: str, *words: str | Path, files: list[Path]) -> None:
            report = self._file(name)
            self.results.add(report, self.program.run("report", *words, "-o", report, "--", *files))

        if not saved("shard") and not saved("job"):
            raise Refusal(
                f"there are no shards' results in {folder}",
                "upload each shard's `results` folder, and download them all to this one",
            )
        if shards := saved("shard"):
            flags: Words = []
            if (baselines := saved("baseline")) and self.inputs.baseline != "none":
                words: Words = ["report", "-o", self._file("baseline"), "--", *baselines]
                flags = self._saved_baseline(self.program.run(*words, quiet=True))
            join("report", *self.inputs.args, *flags, files=shards)
        for name in "eval", "new-eval":
            if outcomes := saved(name):
                join(name, *self.inputs.eval_args, files=outcomes)
        for file in saved("job"):
            receipt = load(file)
            self.results.cost.add(Cost(**receipt["cost"]))
            # A run that was refused has left no report to say so.
            if receipt["code"] >= 2 > self.results.code:
                shard = file.stem.removeprefix("job-").replace("-of-", "/")
                self.results.add_error(receipt["code"], f"shard {shard} did not finish")
