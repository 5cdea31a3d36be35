"""Plays a script: decides what each request gets."""

import itertools
import re
import threading
import time
from collections import Counter
from dataclasses import replace

from . import clients
from .script import Action, LoadSkill, Rule, Say, Shell, Step
from .wire import Call, Conversation, Failure, Reply, Response, Stop

NOTHING_TO_DO = Rule(when="", alternatives=[[]])


class Player:
    def __init__(self, rules: list[Rule]) -> None:
        self._rules = [*rules, NOTHING_TO_DO]
        self._lock = threading.Lock()
        self._serials = itertools.count(1)
        self._requests: Counter[int] = Counter()
        self._conversations: Counter[tuple[int, str]] = Counter()

    def answer(
        self, conversation: Conversation, model: str, input_tokens: int
    ) -> Reply | Failure | Response:
        number, rule = next(
            (number, rule) for number, rule in enumerate(self._rules) if rule.fits(conversation)
        )
        with self._lock:
            self._requests[number] += 1
            serial, failure = next(self._serials), rule.failure
            if failure and failure.first is not None and self._requests[number] > failure.first:
                failure = None
            choice = 0 if failure else self._choose(number, conversation) % len(rule.alternatives)
        time.sleep(rule.delay)
        step = failure or _step_for(rule.alternatives[choice], conversation)
        if not isinstance(step, list):
            return step
        blocks = [
            _block(action, conversation, f"alt{choice}n{serial}n{index}")
            for index, action in enumerate(step)
        ]
        stops: list[Stop] = [action.stop for action in step if isinstance(action, Say)]
        return Reply(str(serial), model, blocks, stops[-1] if stops else "end", input_tokens)

    def _choose(self, number: int, conversation: Conversation) -> int:
        """The alternative that a conversation follows.

        The ids of tool calls carry it, so parallel conversations with one prompt each keep theirs.
        """
        for call_id in conversation.call_ids:
            if chosen := re.search(r"alt(\d+)n", call_id):
                return int(chosen[1])
        if conversation.turn == 0:
            self._conversations[number, conversation.prompt] += 1
        return self._conversations[number, conversation.prompt] - 1


def _step_for(steps: list[Step], conversation: Conversation) -> Step:
    remaining: list[Step] = []
    for step in steps:
        if isinstance(step, list):
            step = [kept for action in step if (kept := _if_listed(action, conversation))]
        if step:
            remaining.append(step)
    return remaining[conversation.turn] if conversation.turn < len(remaining) else [Say("Done.")]


def _if_listed(action: Action | None, conversation: Conversation) -> Action | None:
    while isinstance(action, LoadSkill) and action.if_listed is not None:
        entry = clients.find_entry(conversation.context, action.name)
        if entry and action.if_listed in entry.text:
            break
        action = action.otherwise
    return action


def _block(action: Action, conversation: Conversation, call_id: str) -> str | Call:
    if isinstance(action, Say):
        return action.text
    if isinstance(action, LoadSkill):
        action = clients.load_skill(conversation, action.name)
    elif isinstance(action, Shell):
        action = clients.run_command(conversation, action.command)
    return replace(action, id=call_id)
