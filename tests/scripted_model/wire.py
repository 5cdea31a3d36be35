"""What the wire formats have in common: a request as the script sees it, and a reply."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

Json = Any
Stop = Literal["end", "length", "refusal"]

# How the blocks begin that agents put in the user's turn beside the prompt.
AGENT_BLOCKS = (
    "<system-reminder>",
    "<environment_context>",
    "<session_context>",
    "<user_instructions>",
    "<skill>",
    "# AGENTS.md",
    "Base directory for this skill",
)
# Copilot CLI puts this before the prompt, in the same block.
TIME_STAMP = re.compile(r"\A<current_datetime>.*?</current_datetime>\s*")


@dataclass(frozen=True)
class Message:
    speaker: Literal["user", "model", "other"]
    texts: list[str]
    call_ids: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Conversation:
    prompt: str
    turn: int
    # Each with the names of its arguments.
    tools: dict[str, list[str]]
    call_ids: list[str]
    # All the text before the model's first turn but the prompt. The listing is in it.
    context: str

    @staticmethod
    def of(instructions: list[str], messages: list[Message], tools: list[Json]) -> "Conversation":
        prompt: list[str] = []
        context = instructions + [tool.get("description") or "" for tool in tools]
        turn, previous = 0, "other"
        for message in messages:
            if message.speaker == "model" and previous != "model":
                turn += 1
            previous = message.speaker
            if turn == 0:
                for text in message.texts:
                    typed = message.speaker == "user" and not text.lstrip().startswith(AGENT_BLOCKS)
                    (prompt if typed else context).append(TIME_STAMP.sub("", text))
        return Conversation(
            prompt="\n".join(prompt),
            turn=turn,
            tools={tool["name"]: _arguments(tool) for tool in tools if "name" in tool},
            call_ids=[call_id for message in messages for call_id in message.call_ids],
            context="\n".join(context),
        )


@dataclass(frozen=True)
class Call:
    name: str
    input: Json
    namespace: str | None = None
    id: str = ""


@dataclass(frozen=True)
class Reply:
    id: str
    model: str
    blocks: list[str | Call]
    stop: Stop
    input_tokens: int
    # Parts of the input.
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0

    @property
    def text(self) -> str:
        return "".join(block for block in self.blocks if isinstance(block, str))

    @property
    def calls(self) -> list[Call]:
        return [block for block in self.blocks if isinstance(block, Call)]

    @property
    def output_tokens(self) -> int:
        return 1 + len(self.text) // 4 + 10 * len(self.calls)


@dataclass(frozen=True)
class Failure:
    status: int | str
    first: int | None = None
    retry_after: int | float | str | None = None
    message: str | None = None


@dataclass(frozen=True)
class Response:
    status: int
    body: str
    headers: dict[str, str]

    @staticmethod
    def json(value: Json, status: int = 200) -> "Response":
        return Response(status, json.dumps(value), {"content-type": "application/json"})

    @staticmethod
    def events(events: Iterable[Json], end: str = "") -> "Response":
        """Server-sent events, each named by its `type` if it has one."""
        frames = []
        for event in events:
            name = f"event: {event['type']}\n" if "type" in event else ""
            frames.append(f"{name}data: {json.dumps(event)}\n\n")
        return Response(200, "".join(frames) + end, {"content-type": "text/event-stream"})


class Format(Protocol):
    """What the module of each wire format provides."""

    def serves(self, path: str) -> bool: ...
    def read(self, body: Json) -> Conversation: ...
    def write(self, reply: Reply, streamed: bool) -> Response: ...
    def fail(self, failure: Failure) -> Response: ...


def _arguments(tool: Json) -> list[str]:
    schemas = (tool.get(key) for key in ("input_schema", "parameters", "parametersJsonSchema"))
    schema: Json = next(filter(None, schemas), None) or {}
    return list(schema.get("properties", {}))


def texts_of(content: Json) -> list[str]:
    """The text of a message whose content is a string, a list of parts or missing."""
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in content or [] if isinstance(part.get("text"), str)]


def fragments(text: str) -> Iterator[str]:
    """Cuts text up as a stream does, so that clients have to join it."""
    size = max(16, len(text) // 8)
    for start in range(0, len(text), size):
        yield text[start : start + size]
