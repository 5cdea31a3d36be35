"""What a job has spent, summed over all of its runs."""

from dataclasses import dataclass
from typing import Any


@dataclass
class Cost:
    dollars: float = 0.0
    new: int = 0
    """The trials and judge's requests that were paid for."""
    reused: int = 0
    unpriced_tokens: int = 0
    is_at_least: bool = False
    """Some trials were stopped before all their tokens were counted."""

    def add_report(self, report: Any) -> None:
        """Adds a saved report of `test`, `trigger` or `eval`."""
        run = (report["trigger"] if report.get("kind") == "test" else report) or {}
        if usage := run.get("usage"):
            self._add_usage(usage, usage["trials_run"], usage["trials_cached"])
        if judge := run.get("judge"):
            self._add_usage(judge, judge["requests"], judge["reused"])

    def _add_usage(self, usage: Any, new: int, reused: int) -> None:
        dollars = usage["cost_usd"]
        unpriced = usage["input_tokens"] + usage["output_tokens"] if dollars is None else 0
        self.add(Cost(dollars or 0.0, new, reused, unpriced, usage.get("lower_bound", False)))

    def add(self, other: "Cost") -> None:
        self.dollars += other.dollars
        self.new += other.new
        self.reused += other.reused
        self.unpriced_tokens += other.unpriced_tokens
        self.is_at_least |= other.is_at_least

    def output(self) -> str:
        return "" if self.unpriced_tokens else f"{self.dollars:.4f}"

    def sentence(self) -> str:
        """Empty for an offline run."""
        reused = f"{_results(self.reused, 'stored')} reused"
        if not self.new:
            return f"**Cost:** nothing, with {reused}." if self.reused else ""
        amounts = []
        if self.dollars or not self.unpriced_tokens:
            amounts.append(f"${self.dollars:.{3 if 0 < self.dollars < 0.0995 else 2}f}")
        if self.unpriced_tokens:
            amounts.append(f"{self.unpriced_tokens:,} tokens with no known price")
        amount = ("at least " if self.is_at_least else "") + " and ".join(amounts)
        rest = f", with {reused}" if self.reused else ""
        return f"**Cost:** {amount} for {_results(self.new, 'new')}{rest}."


def _results(number: int, kind: str) -> str:
    return f"{number:,} {kind} result{'' if number == 1 else 's'}"
