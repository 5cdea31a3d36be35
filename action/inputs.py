"""The inputs of action.yml, checked."""

import hashlib
import json
import re
import shlex
from dataclasses import dataclass, field
from pathlib import Path

from workflow import Refusal

KEY_VARIABLES = {
    "claude": "ANTHROPIC_API_KEY",
    "codex": "CODEX_API_KEY",
    "gemini": "GEMINI_API_KEY",
}


@dataclass(frozen=True)
class Inputs:
    paths: list[str]
    runtime: str
    args: list[str]
    baseline: str
    only_changed: bool
    shard: str | None
    merge: Path | None
    program: str | None
    login: dict[str, str] = field(repr=False)

    @property
    def is_live(self) -> bool:
        return self.merge is None and self.runtime != "offline"

    def digest(self) -> str:
        """Tells apart the action's uses in one workflow, and stays the same from run to run."""
        telling = [self.paths, self.runtime, self.args, self.shard, str(self.merge)]
        return hashlib.sha256(json.dumps(telling).encode()).hexdigest()[:16]


def parse(text: str) -> Inputs:
    given = {name: str(value or "").strip() for name, value in json.loads(text).items()}
    runtime = given["runtime"] or "offline"
    inputs = Inputs(
        paths=[line.strip() for line in given["path"].splitlines() if line.strip()] or ["."],
        runtime=runtime,
        args=_words(given["args"]),
        baseline=given["baseline"] or "target",
        only_changed=_switch("only-changed", given["only-changed"]),
        shard=given["shard"] or None,
        merge=Path(given["merge"]) if given["merge"] else None,
        program=given["program"] or None,
        login=_login(runtime, given["api-key"], given["oauth-token"]),
    )
    if inputs.shard and not re.fullmatch(r"[0-9]+/[0-9]+", inputs.shard):
        raise Refusal(f"`shard` is {inputs.shard!r}", "write it as K/N, such as 2/4")
    if inputs.shard and inputs.merge:
        raise Refusal("`shard` and `merge` are both set", "merge in a later job")
    if inputs.only_changed and (inputs.shard or inputs.merge):
        raise Refusal("`only-changed` does not work with shards", "leave out one of the two")
    if inputs.only_changed and inputs.baseline == "none":
        raise Refusal("`only-changed` needs a baseline", "leave out `baseline: none`")
    return inputs


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text.replace("\\\n", " "))
    except ValueError as error:
        raise Refusal(f"`args` cannot be split: {error}", "close each quote") from error


def _switch(name: str, value: str) -> bool:
    if value.lower() not in ("true", "false", ""):
        raise Refusal(f"`{name}` is {value!r}", "write true or false")
    return value.lower() == "true"


def _login(runtime: str, api_key: str, oauth_token: str) -> dict[str, str]:
    if runtime == "offline":
        return {}
    login = {"CLAUDE_CODE_OAUTH_TOKEN": oauth_token} if oauth_token else {}
    if api_key:
        # A guess could send one provider's key to another.
        if runtime not in KEY_VARIABLES:
            raise Refusal(
                f"`api-key` could be any provider's with the runtime {runtime!r}",
                "set the provider's own variable, such as ANTHROPIC_API_KEY, under `env`",
            )
        login[KEY_VARIABLES[runtime]] = api_key
    return login
