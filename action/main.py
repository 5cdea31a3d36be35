"""The steps of action.yml: `main.py plan|build|run`. Needs Python 3.10 and no package."""

import io
import os
import sys

import program
from inputs import Inputs, parse
from job import Job, store_dir
from workflow import Refusal, annotate, set_output


def read_inputs() -> Inputs:
    # Taken out of the environment, as they hold the key and the skills' code must not get it.
    return parse(os.environ.pop("SKILLCUE_INPUTS"))


def plan() -> int:
    """Names what the cache steps restore and save."""
    inputs = read_inputs()
    if inputs.program is None:
        set_output("program-dir", program.build_dir())
        set_output("program-key", program.build_key())
    if inputs.is_live:
        # An entry cannot be replaced, so each run saves a new one and restores the newest.
        family = f"skillcue-trials-{os.environ['RUNNER_OS']}-"
        own = f"{family}{inputs.digest()}-"
        run = f"{os.environ['GITHUB_RUN_ID']}-{os.environ['GITHUB_RUN_ATTEMPT']}"
        set_output("store-dir", store_dir())
        set_output("store-key", f"{own}{run}-{os.environ['GITHUB_JOB']}")
        set_output("store-fallbacks", f"{own}\n{family}")
    return 0


def run() -> int:
    return Job(read_inputs()).run()


def main(step: str) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    try:
        code = {"plan": plan, "build": program.build, "run": run}[step]()
    except Refusal as refusal:
        annotate("error", str(refusal))
        code = 2
    if step == "run":
        set_output("exit-code", code)
    return code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
