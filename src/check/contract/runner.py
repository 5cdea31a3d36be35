"""Runs one skill's Python tests: unittest cases and plain `test_*` functions alike.

Usage: python runner.py RESULT_FILE TEST_FILE...   (in the skill's folder)

The result goes to a file, as tests may print anything and may exit early with status 0.
This runs on the user's Python, so it keeps to what old versions have.
"""

from __future__ import annotations

import importlib.util
import inspect
import json
import re
import sys
import unittest
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

NOTHING_RAN = 5
SKILL = Path.cwd()
TESTS = SKILL / "tests"


def load(file: Path) -> ModuleType:
    top = SKILL if (TESTS / "__init__.py").exists() else TESTS
    name = ".".join(file.relative_to(top).with_suffix("").parts)
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError(f"cannot import {file}")
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Plain(unittest.TestCase):
    """A function, run and reported as a test case."""

    def __init__(self, name: str, function: Callable[[], object]) -> None:
        super().__init__()
        self.name, self.function = name, function

    def runTest(self) -> None:  # noqa: N802 - unittest's name
        try:
            result = self.function()
            if inspect.iscoroutine(result):
                import asyncio

                asyncio.run(result)
        except BaseException as error:
            if type(error).__name__ == "Skipped":  # pytest.skip()
                self.skipTest(str(error))
            raise

    def id(self) -> str:
        return self.name

    def __str__(self) -> str:
        return self.name


def raising(error: BaseException) -> Callable[[], None]:
    def reraise() -> None:
        raise error

    return reraise


def needs_arguments(function: Callable[..., object]) -> bool:
    try:
        # A decorator such as mock.patch may supply what the wrapped function asks for.
        inspect.signature(function, follow_wrapped=False).bind()
    except TypeError:
        return True
    return False


def collect(files: list[Path]) -> tuple[unittest.TestSuite, int, list[str]]:
    """All tests, how many of them are unittest cases, and the names of those that need pytest."""
    suite, cases, left_out = unittest.TestSuite(), 0, []
    for file in files:
        try:
            module = load(file)
        except BaseException as error:
            suite.addTest(Plain(f"import {file.name}", raising(error)))
            continue
        found = unittest.defaultTestLoader.loadTestsFromModule(module)
        cases += found.countTestCases()
        suite.addTest(found)
        for name, value in sorted(vars(module).items()):
            if getattr(value, "__module__", None) != module.__name__:
                continue
            if inspect.isclass(value):
                if name.startswith("Test") and not issubclass(value, unittest.TestCase):
                    left_out.append(name)
            elif name.startswith("test_") and callable(value):
                if needs_arguments(value):
                    left_out.append(name)
                else:
                    suite.addTest(Plain(name, value))
    return suite, cases, left_out


def describe(test: unittest.TestCase, trace: str) -> dict[str, object]:
    """A failure's name, its last frame in the tests, and the exception's first line."""
    frames = list(re.finditer(r'^  File "(.*)", line (\d+).*\n(?:    .*\n)*', trace, re.MULTILINE))
    own = [frame for frame in frames if TESTS in Path(frame[1]).parents]
    reason = (trace[frames[-1].end() :] if frames else trace).strip().split("\n")[0]
    return {
        "name": test.id().split(" (")[0].split(".")[-1] if type(test) is not Plain else test.id(),
        "file": Path(own[-1][1]).relative_to(SKILL).as_posix() if own else None,
        "line": int(own[-1][2]) if own else 1,
        "reason": reason if len(reason) <= 300 else reason[:299] + "…",
    }


def main() -> int:
    result_file, *names = sys.argv[1:]
    del sys.argv[1:]
    sys.path[:1] = [str(TESTS), str(SKILL)]
    suite, cases, left_out = collect([SKILL / name for name in names])
    result = unittest.TextTestRunner().run(suite)
    failures = [describe(test, trace) for test, trace in result.errors + result.failures]
    failures += [describe(test, "passed unexpectedly") for test in result.unexpectedSuccesses]
    summary = {"ran": result.testsRun, "cases": cases, "left_out": left_out, "failures": failures}
    Path(result_file).write_text(json.dumps(summary), encoding="utf-8")
    if failures:
        return 1
    return 0 if result.testsRun else NOTHING_RAN


if __name__ == "__main__":
    sys.exit(main())
