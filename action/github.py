"""The comments of one pull request, through GitHub's API."""

import json
import os
import urllib.request
from collections.abc import Iterator
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError

PAGE_SIZE = 100
MAX_PAGES = 100
TIMEOUT_SECONDS = 20
# How long to wait after a failure of GitHub's own, and the longest wait that it may ask for.
PAUSE_SECONDS = 1
MAX_PAUSE_SECONDS = 30


@dataclass
class ApiError(Exception):
    message: str
    is_forbidden: bool = False
    pause: int | None = None
    """The seconds after which another try may work, if one may."""


@dataclass(frozen=True)
class Comment:
    id: int
    author: str
    body: str


class PullRequest:
    def __init__(self, number: int, token: str) -> None:
        api = os.environ["GITHUB_API_URL"].rstrip("/")
        self._issues = f"{api}/repos/{os.environ['GITHUB_REPOSITORY']}/issues"
        self._comments = f"{self._issues}/{number}/comments"
        self._token = token

    def comments(self) -> Iterator[Comment]:
        """The oldest first."""
        for page in range(1, MAX_PAGES + 1):
            found = self._ask("GET", f"{self._comments}?per_page={PAGE_SIZE}&page={page}")
            for one in found:
                # A deleted account has no user.
                yield Comment(one["id"], (one["user"] or {}).get("login", ""), one["body"] or "")
            if len(found) < PAGE_SIZE:
                return
        raise ApiError(f"the pull request has over {MAX_PAGES * PAGE_SIZE} comments")

    def own_login(self) -> str:
        # The REST API does not tell a workflow's or an app's token whose it is.
        answer = self._ask("POST", os.environ["GITHUB_GRAPHQL_URL"], query="{ viewer { login } }")
        return str(answer["data"]["viewer"]["login"])

    def add(self, body: str) -> str:
        """Returns the comment's address."""
        return str(self._ask("POST", self._comments, body=body)["html_url"])

    def replace(self, comment: Comment, body: str) -> str:
        answer = self._ask("PATCH", f"{self._issues}/comments/{comment.id}", body=body)
        return str(answer["html_url"])

    def _ask(self, method: str, url: str, **fields: str) -> Any:
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {self._token}",
            "Content-Type": "application/json",
            "User-Agent": "skillcue",
        }
        data = json.dumps(fields).encode() if fields else None
        request = urllib.request.Request(url, data, headers, method=method)
        try:
            with urllib.request.build_opener(_NoRedirects).open(
                request, timeout=TIMEOUT_SECONDS
            ) as answer:
                return json.load(answer)
        except HTTPError as error:
            raise _refusal(error) from error
        except (OSError, HTTPException) as error:
            raise ApiError(f"GitHub did not answer: {error}", pause=PAUSE_SECONDS) from error


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """Python would send the token on to whichever host a redirect names."""

    def redirect_request(self, *args: object, **named: object) -> None:
        return None


def _refusal(error: HTTPError) -> ApiError:
    try:
        reason = str(json.load(error)["message"])
    except (OSError, HTTPException, ValueError, LookupError, TypeError):
        reason = error.reason
    message = f"GitHub answered {error.code}: {reason[:200]}"
    wait = error.headers.get("Retry-After", "")
    if wait.isdecimal():
        return ApiError(message, pause=int(wait) if int(wait) <= MAX_PAUSE_SECONDS else None)
    if error.code >= 500:
        return ApiError(message, pause=PAUSE_SECONDS)
    # A locked thread and a spent rate limit are answered with 403 too.
    return ApiError(message, is_forbidden=error.code == 404 or "not accessible" in reason)
