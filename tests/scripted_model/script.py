"""Reads a script. A mistake in it stops the server, so that no test passes by a typing error."""

import json
from dataclasses import dataclass

from .wire import Call, Conversation, Failure, Json, Response, Stop


class ScriptError(Exception):
    pass


@dataclass(frozen=True)
class Say:
    text: str
    stop: Stop = "end"


@dataclass(frozen=True)
class Shell:
    command: str


@dataclass(frozen=True)
class LoadSkill:
    name: str
    if_listed: str | None
    otherwise: "Action | None"


Action = Say | Shell | LoadSkill | Call
Step = list[Action] | Failure | Response


@dataclass(frozen=True)
class Rule:
    when: str
    alternatives: list[list[Step]]
    delay: float = 0
    failure: Failure | None = None
    given: str = ""

    def fits(self, conversation: Conversation) -> bool:
        return (
            self.when in conversation.prompt
            and (self.given in conversation.prompt or self.given in conversation.context)
            and (bool(conversation.tools) or not self.needs_tools)
        )

    @property
    def needs_tools(self) -> bool:
        replies = (step for steps in self.alternatives for step in steps if isinstance(step, list))
        return any(not isinstance(action, Say) for reply in replies for action in reply)


def parse(script: Json) -> list[Rule]:
    return [_rule(rule) for rule in _list(script, "rules")]


def _list(value: Json, of: str) -> list[Json]:
    if not isinstance(value, list):
        raise ScriptError(f"expected a list of {of}, not {json.dumps(value)}")
    return value


def _allow(value: Json, *keys: str) -> None:
    if not isinstance(value, dict) or not set(value) <= set(keys):
        raise ScriptError(f"expected an object with keys among {keys}, not {json.dumps(value)}")


def _rule(rule: Json) -> Rule:
    steps_key = "alternatives" if "alternatives" in rule else "steps"
    _allow(rule, "when", "given", steps_key, "delay", "fail")
    alternatives = _list(rule.get("alternatives") or [rule.get("steps", [])], "alternatives")
    return Rule(
        when=rule.get("when", ""),
        alternatives=[[_step(step) for step in _list(steps, "steps")] for steps in alternatives],
        delay=rule.get("delay", 0),
        failure=_failure(rule["fail"]) if "fail" in rule else None,
        given=rule.get("given", ""),
    )


def _failure(failure: Json) -> Failure:
    _allow(failure, "status", "first", "retry_after", "message")
    status = failure.get("status")
    if not isinstance(status, int) and status not in ("no_credit", "overflow", "hang_up"):
        raise ScriptError(f"{json.dumps(status)} is not a status")
    return Failure(**failure)


def _step(step: Json) -> Step:
    match step:
        case list():
            return [_action(action) for action in step]
        case {"fail": failure}:
            _allow(step, "fail")
            return _failure(failure)
        case {"raw": body}:
            _allow(step, "raw", "status", "headers")
            headers = {name.lower(): value for name, value in step.get("headers", {}).items()}
            headers.setdefault("content-type", "application/json")
            return Response(step.get("status", 200), _as_text(body), headers)
    return [_action(step)]


def _action(action: Json) -> Action:
    match action:
        case {"say": said} if action.get("stop") in (None, "length", "refusal"):
            _allow(action, "say", "stop")
            return Say(_as_text(said), action.get("stop") or "end")
        case {"shell": str(command)}:
            _allow(action, "shell")
            return Shell(command)
        case {"skill": str(name)}:
            _allow(action, "skill", "if_listed", "otherwise")
            otherwise = _action(action["otherwise"]) if "otherwise" in action else None
            return LoadSkill(name, action.get("if_listed"), otherwise)
        case {"tool": str(name)}:
            _allow(action, "tool", "input", "namespace")
            return Call(name, action.get("input", {}), action.get("namespace"))
    raise ScriptError(f"{json.dumps(action)} is not an action")


def _as_text(value: Json) -> str:
    return value if isinstance(value, str) else json.dumps(value)
