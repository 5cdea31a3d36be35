"""What a job found, as files, annotations, the job summary and the text of a comment."""

import json
import re
from pathlib import Path
from typing import Any

from cost import Cost
from program import Finished, Program
from workflow import Refusal, annotate, append, scratch, set_output

EXTENSIONS = (".html", ".md", ".xml", ".sarif")
# By exit code, from the best to the worst.
OUTCOMES = {0: "Passed", 1: "Failed", 3: "Could not measure", 2: "Bad input or usage"}
# In characters. With the reports' changes, that stays under GitHub's 65,536 for a comment.
MAX_ERROR = 1200


def load(report: Path) -> Any:
    """Empty if the run left no report."""
    return json.loads(report.read_bytes()) if report.exists() else {}


class Results:
    def __init__(self, program: Program, folder: Path) -> None:
        self.code = 0
        self.cost = Cost()
        self.errors: list[str] = []
        self._reports: list[Path] = []
        self._program = program
        self._folder = folder

    def add(self, report: Path, finished: Finished) -> None:
        if report.exists():
            self._reports.append(report)
            self._add_code(finished.code)
        else:
            error = finished.error or f"skillcue exited with {finished.code}"
            self.add_error(finished.code or 2, error)

    def add_error(self, code: int, error: str) -> None:
        """For what went wrong and is in no report."""
        annotate("error", error)
        self.errors.append(error)
        self._add_code(code)

    def _add_code(self, code: int) -> None:
        self.code = max(self.code, code if code in OUTCOMES else 3, key=list(OUTCOMES).index)

    def publish(self) -> None:
        whole, changes = [], []
        for report in self._reports:
            self._program.run("report", report)
            texts = {end: self._render(report, report.with_suffix(end)) for end in EXTENSIONS}
            whole.append(texts[".md"])
            changes.append(self._render(report, scratch() / "changes", "--format", "changes"))
            print(self._render(report, scratch() / "annotations", "--format", "github"), end="")
        errors = _as_code("\n".join(self.errors)[:MAX_ERROR]) if self.errors else ""
        found = _paragraphs(errors, *changes)
        is_compared = any(map(_is_compared, self._reports))
        news = _paragraphs(found or self._no_news(is_compared), self.cost.sentence())

        outcome = f"**{OUTCOMES[self.code]}**"
        if is_compared:
            folded = ["<details><summary>The whole report</summary>", *whole, "</details>"]
            append("GITHUB_STEP_SUMMARY", _paragraphs(outcome, news, *folded))
        else:
            summary = _paragraphs(outcome, errors, self.cost.sentence(), *whole)
            append("GITHUB_STEP_SUMMARY", summary)
        comment = self._folder / "comment.md"
        comment.write_text(news + "\n", encoding="utf-8")
        set_output("comment", comment)
        set_output("has-news", "true" if found or self.code or self.cost.new else "false")

    def _no_news(self, is_compared: bool) -> str:
        if self.code:
            return "The job fails for a problem that is not new. The whole report names it."
        return "Nothing changed since the baseline." if is_compared else "No problem was found."

    def _render(self, report: Path, file: Path, *flags: str) -> str:
        # `report` exits as the run did, so only the file shows that it worked.
        file.unlink(missing_ok=True)
        finished = self._program.run("report", report, *flags, "-o", file, quiet=True)
        if not file.exists():
            help = "`program` must be the same version of skillcue as the action"
            raise Refusal(f"cannot render {file.name}: {finished.error}", help)
        return file.read_text(encoding="utf-8")


def _is_compared(report: Path) -> bool:
    saved = load(report)
    parts = (saved, saved.get("check"), saved.get("trigger"))
    return any(part and part.get("baseline") for part in parts)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text.strip() for text in texts if text.strip())


def _as_code(text: str) -> str:
    """A block that `text` cannot end, so that it mentions nobody and holds no markup."""
    fence = "`" * (3 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text}\n{fence}"
