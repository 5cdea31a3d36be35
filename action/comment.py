"""Keeps one comment on the pull request up to date. If it cannot, the job summary has the text."""

import hashlib
import json
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from github import ApiError, Comment, PullRequest
from inputs import Inputs
from results import OUTCOMES
from workflow import annotate, event, scratch, set_output

MAX_NAME = 100
# The first line of a comment. A later version may add fields at its end.
MARK = re.compile(r"<!-- skillcue comment=(?P<key>\w+) run=(?P<run>[0-9]+) exit=(?P<code>[0-9]) ")


def identity(inputs: Inputs, matrix: dict[str, object] | None) -> tuple[str, str]:
    """The key by which later runs find this use's comment, and the name that readers see."""
    name = inputs.comment_name
    telling: list[object] = [name]
    if not name:
        # Not `args`, so that a pull request that edits them keeps its comment.
        place = [os.environ["GITHUB_WORKFLOW"], os.environ["GITHUB_JOB"], matrix]
        telling = [place, inputs.paths, inputs.runtime, inputs.eval]
        name = ", ".join(str(value) for value in (matrix or {}).values())
    key = hashlib.sha256(json.dumps(telling, sort_keys=True).encode()).hexdigest()[:16]
    # Steps of one job that are otherwise alike go by their order.
    uses = scratch() / f"uses-{key}"
    uses.parent.mkdir(parents=True, exist_ok=True)
    with uses.open("ab") as file:
        file.write(b".")
    return f"{key}_{uses.stat().st_size}", name


@dataclass(frozen=True)
class Draft:
    key: str
    name: str
    run: int
    code: int
    has_news: bool
    text: str

    @staticmethod
    def of_this_run() -> "Draft":
        return Draft(
            key=os.environ["SKILLCUE_COMMENT_KEY"],
            name=os.environ["SKILLCUE_COMMENT_NAME"],
            run=int(os.environ["GITHUB_RUN_ID"]),
            code=int(os.environ["SKILLCUE_EXIT_CODE"]),
            has_news=os.environ["SKILLCUE_HAS_NEWS"] == "true",
            text=Path(os.environ["SKILLCUE_COMMENT"]).read_text(encoding="utf-8"),
        )

    def body(self, commit: str, had_failed: bool) -> str:
        name = " ".join(self.name.replace("`", "'").split())[:MAX_NAME]
        title = f"skillcue on `{name}`" if name else "skillcue"
        is_fixed = had_failed and self.code == 0
        fixed = "Everything that failed in the last run is now fixed.\n\n" if is_fixed else ""
        repository = f"{os.environ['GITHUB_SERVER_URL']}/{os.environ['GITHUB_REPOSITORY']}"
        link = f"[The whole report]({repository}/actions/runs/{self.run})"
        return (
            f"<!-- skillcue comment={self.key} run={self.run} exit={self.code} -->\n"
            f"### {title}: {OUTCOMES[self.code].lower()}\n\n{fixed}{self.text}\n"
            f"<sub>Tested at {commit[:12]}. {link}</sub>\n"
        )


def post() -> int:
    """Never fails the job, whose result is that of the tests."""
    request = event().get("pull_request")
    if request is None:
        print("There is no pull request to comment on. The job summary has the results.")
        return 0
    draft = Draft.of_this_run()
    try:
        try:
            _post(draft, request)
        except ApiError as error:
            if error.pause is None:
                raise
            time.sleep(error.pause)
            # It looks for the comment again, as a request that timed out may have made one.
            _post(draft, request)
    except ApiError as error:
        _fall_back(draft, _cause(error, request))
    except (ValueError, LookupError, TypeError, AttributeError):
        _fall_back(draft, "GitHub's answer could not be understood")
    return 0


def _post(draft: Draft, request: Any) -> None:
    token = os.environ["SKILLCUE_TOKEN"].strip()
    if not re.fullmatch(r"[!-~]+", token):
        raise ApiError("`github-token` holds no token")
    thread, commit = PullRequest(request["number"], token), request["head"]["sha"]
    found = _own_comment(thread, draft.key)
    if found is None:
        if draft.has_news:
            set_output("url", thread.add(draft.body(commit, had_failed=False)))
        else:
            print("There is nothing to report, so no comment was posted.")
        return
    comment, mark = found
    if int(mark["run"]) > draft.run:
        print("A later run has already updated the comment.")
        return
    set_output("url", thread.replace(comment, draft.body(commit, had_failed=mark["code"] == "1")))


def _own_comment(thread: PullRequest, key: str) -> tuple[Comment, re.Match[str]] | None:
    """Anyone can copy the mark, and the token may edit anyone's comment, so the author counts."""
    login = None
    for comment in thread.comments():
        if (mark := MARK.match(comment.body)) and mark["key"] == key:
            login = login or thread.own_login()
            if comment.author == login:
                return comment, mark
    return None


def _cause(error: ApiError, request: Any) -> str:
    if not error.is_forbidden:
        return error.message
    # The repository of a fork that was deleted is null.
    source = (request["head"].get("repo") or {}).get("full_name")
    if source != os.environ["GITHUB_REPOSITORY"]:
        return "a pull request from a fork gets a read-only token"
    return (
        "the token may not write to pull requests\n"
        "  help: add `pull-requests: write` under `permissions`, or set `comment: false`"
    )


def _fall_back(draft: Draft, cause: str) -> None:
    message = f"The results are in the job summary, and not in a comment, because {cause}"
    if draft.has_news:
        annotate("notice", message)
    else:
        print("There is nothing to report, and no earlier comment could be updated.")
