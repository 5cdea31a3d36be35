"""The steps of action.yml: `main.py plan|build|run|comment`. Needs only Python 3.10."""

import io
import json
import os
import sys

import comment
import program
from inputs import SECRETS, parse
from job import Job, store_dir
from workflow import Refusal, annotate, set_output


def plan() -> int:
    """Checks the inputs, and names the comment and what the cache steps restore and save."""
    given = json.loads(os.environ["SKILLCUE_INPUTS"])
    inputs = parse(given)
    set_output("inputs", json.dumps({name: given[name] for name in given if name not in SECRETS}))
    if inputs.comment and not inputs.shard:
        key, name = comment.identity(inputs, json.loads(os.environ["SKILLCUE_MATRIX"] or "null"))
        set_output("comment-key", key)
        set_output("comment-name", name)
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
    # Taken out of the environment, as the skills' code must not get the key.
    given = json.loads(os.environ.pop("SKILLCUE_INPUTS"))
    given["api-key"] = os.environ.pop("SKILLCUE_API_KEY", "")
    given["oauth-token"] = os.environ.pop("SKILLCUE_OAUTH_TOKEN", "")
    return Job(parse(given)).run()


def main(step: str) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    steps = {"plan": plan, "build": program.build, "run": run, "comment": comment.post}
    try:
        code = steps[step]()
    except Refusal as refusal:
        annotate("error", str(refusal))
        code = 2
    if step == "run":
        set_output("exit-code", code)
    return code


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
