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
SECRETS = ("api-key", "oauth-token", "github-token")


@dataclass(frozen=True)
class Inputs:
    paths: list[str]
    runtime: str
    args: list[str]
    baseline: str
    only_changed: bool
    eval: str | None
    eval_args: list[str]
    max_cost: float | None
    comment: bool
    comment_name: str
    shard: str | None
    merge: Path | None
    program: str | None
    login: dict[str, str] = field(repr=False)

    @property
    def is_live(self) -> bool:
        return self.merge is None and (self.runtime != "offline" or self.eval is not None)

    def digest(self) -> str:
        """Tells apart the action's uses in one workflow, and stays the same from run to run."""
        telling = [self.paths, self.runtime, self.args, self.shard, str(self.merge)]
        telling += [self.eval, self.eval_args] if self.eval else []
        return hashlib.sha256(json.dumps(telling).encode()).hexdigest()[:16]


def parse(values: dict[str, object]) -> Inputs:
    given = {name: _text(value) for name, value in values.items()}
    runtime = given["runtime"] or "offline"
    paid = sorted({runtime, given["eval"]} - {"offline", ""})
    inputs = Inputs(
        paths=[line.strip() for line in given["path"].splitlines() if line.strip()] or ["."],
        runtime=runtime,
        args=_words("args", given["args"]),
        baseline=given["baseline"] or "target",
        only_changed=_switch("only-changed", given["only-changed"]),
        eval=given["eval"] or None,
        eval_args=_words("eval-args", given["eval-args"]),
        max_cost=_dollars(given["max-cost"]),
        comment=_switch("comment", given["comment"]),
        comment_name=given["comment-name"],
        shard=given["shard"] or None,
        merge=Path(given["merge"]) if given["merge"] else None,
        program=given["program"] or None,
        login=_login(paid, given["api-key"], given["oauth-token"]),
    )
    if inputs.shard and not re.fullmatch(r"[0-9]+/[0-9]+", inputs.shard):
        raise Refusal(f"`shard` is {inputs.shard!r}", "write it as K/N, such as 2/4")
    if inputs.shard and inputs.merge:
        raise Refusal("`shard` and `merge` are both set", "merge in a later job")
    if inputs.only_changed and (inputs.shard or inputs.merge):
        raise Refusal("`only-changed` does not work with shards", "leave out one of the two")
    if inputs.only_changed and inputs.baseline == "none":
        raise Refusal("`only-changed` needs a baseline", "leave out `baseline: none`")
    if given["eval"].lower() in ("true", "false", "offline"):
        raise Refusal(f"`eval` is {inputs.eval!r}", "name an agent such as claude, or leave it out")
    if inputs.eval_args and not (inputs.eval or inputs.merge):
        raise Refusal("`eval-args` is set, but `eval` is not", "name an agent in `eval`")
    if inputs.max_cost is not None and has_flag(inputs.args + inputs.eval_args, "--max-cost"):
        raise Refusal("`max-cost` and --max-cost are both set", "keep only `max-cost`")
    return inputs


def has_flag(words: list[str], flag: str) -> bool:
    return any(word.split("=")[0] == flag for word in words)


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()


def _dollars(text: str) -> float | None:
    if text and not re.fullmatch(r"\$?[0-9]*\.?[0-9]+", text):
        raise Refusal(f"`max-cost` is {text!r}", "write an amount in US dollars, such as 2.50")
    return float(text.removeprefix("$")) if text else None


def _words(name: str, text: str) -> list[str]:
    try:
        return shlex.split(text.replace("\\\n", " "))
    except ValueError as error:
        raise Refusal(f"`{name}` cannot be split: {error}", "close each quote") from error


def _switch(name: str, value: str) -> bool:
    if value.lower() not in ("true", "false", ""):
        raise Refusal(f"`{name}` is {value!r}", "write true or false")
    return value.lower() == "true"


def _login(runtimes: list[str], api_key: str, oauth_token: str) -> dict[str, str]:
    if not runtimes:
        return {}
    login = {"CLAUDE_CODE_OAUTH_TOKEN": oauth_token} if oauth_token else {}
    if api_key:
        runtime = ",".join(runtimes)
        # A guess could send one provider's key to another.
        if runtime not in KEY_VARIABLES:
            raise Refusal(
                f"`api-key` could be any provider's with the runtime {runtime!r}",
                "set the provider's own variable, such as ANTHROPIC_API_KEY, under `env`",
            )
        login[KEY_VARIABLES[runtime]] = api_key
    return login
