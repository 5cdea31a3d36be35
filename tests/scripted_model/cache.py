"""The providers' prompt caches, by their published rules. It simulates a bill, and is none."""

import hashlib
import json
import re
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from .wire import Json

BYTES_PER_TOKEN = 4
MOST_BREAKPOINTS = 4
# Anthropic looks this many blocks back from each breakpoint.
LOOK_BACK = 20
# Anthropic's API takes this block out before it caches.
BILLING_LINE = "x-anthropic-billing-header"
# What marks or names a block, and is no part of what the model reads.
NOT_CONTENT = ("cache_control", "prompt_cache_breakpoint")
MINUTE = 60


@dataclass(frozen=True)
class Prompt:
    """A request as its provider's cache sees it."""

    # Only requests with the same scope share entries.
    scope: Json
    blocks: list[Json]
    # The blocks at which an entry is written, each with its lifetime in seconds.
    breakpoints: dict[int, int]
    fewest_tokens: int = 1024
    look_back: int | None = None
    charges_for_writes: bool = True


@dataclass(frozen=True)
class Bill:
    """`total` includes the tokens that were read and written."""

    total: int
    read: int = 0
    written: int = 0
    # What the cache will hold once the reply starts: each entry with its lifetime.
    entries: dict[str, int] = field(default_factory=dict)


class Cache:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        # Each entry's lifetime, and when it was last used.
        self._entries: dict[str, tuple[int, float]] = {}

    def bill(self, path: str, body: Json) -> Bill | None:
        """None for an API whose cache is not simulated."""
        if path.endswith("/messages"):
            return self._bill(_anthropic(body))
        return self._bill(_openai(body)) if path.endswith("/responses") else None

    def keep(self, bill: Bill) -> None:
        """An entry can be read only once its reply starts, so parallel requests all write."""
        with self._lock:
            now = time.monotonic()
            self._entries |= {key: (lifetime, now) for key, lifetime in bill.entries.items()}

    def _bill(self, prompt: Prompt) -> Bill:
        prefixes = list(_prefixes(prompt))
        total = prefixes[-1][1] if prefixes else 0
        marks = [at for at in prompt.breakpoints if prefixes[at][1] >= prompt.fewest_tokens]
        if not marks:
            return Bill(total)
        entries = {prefixes[at][0]: prompt.breakpoints[at] for at in marks}
        reach = prompt.look_back or len(prefixes)
        read = 0
        with self._lock:
            for at, (key, tokens) in enumerate(prefixes):
                lifetime, used = self._entries.get(key, (0, 0.0))
                is_in_reach = any(0 <= mark - at <= reach for mark in marks)
                if is_in_reach and time.monotonic() - used < lifetime:
                    read = tokens
                    entries.setdefault(key, lifetime)
        written = prefixes[max(marks)][1] - read if prompt.charges_for_writes else 0
        return Bill(total, read, written, entries)


def _prefixes(prompt: Prompt) -> Iterator[tuple[str, int]]:
    """For each block, a digest of everything up to its end, and the tokens in that."""
    digest, size = hashlib.sha256(json.dumps(prompt.scope).encode()), 0
    for block in prompt.blocks:
        content = {key: value for key, value in block.items() if key not in NOT_CONTENT}
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode()
        digest.update(text)
        size += len(text)
        yield digest.hexdigest(), size // BYTES_PER_TOKEN


def _blocks(content: Json, **beside: Json) -> list[Json]:
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else content or []
    return [beside | part for part in parts]


def _anthropic(body: Json) -> Prompt:
    system = _blocks(body.get("system"))
    blocks = [
        *body.get("tools", []),
        *(block for block in system if not block.get("text", "").startswith(BILLING_LINE)),
        *(b for each in body["messages"] for b in _blocks(each["content"], role=each["role"])),
    ]
    marks = {at: block.get("cache_control") for at, block in enumerate(blocks)}
    marks[len(blocks) - 1] = marks[len(blocks) - 1] or body.get("cache_control")
    lifetimes = [
        (at, (60 if mark.get("ttl") == "1h" else 5) * MINUTE) for at, mark in marks.items() if mark
    ]
    model = body.get("model", "")
    return Prompt(
        scope=[model, body.get("output_config", {}).get("effort"), body.get("thinking")],
        blocks=blocks,
        breakpoints=dict(lifetimes[-MOST_BREAKPOINTS:]),
        fewest_tokens=512 if "-5-5" in model else 4096 if "haiku" in model else 1024,
        look_back=LOOK_BACK,
    )


def _openai(body: Json) -> Prompt:
    blocks = [*body.get("tools", []), *_blocks(body.get("instructions"))]
    items = body["input"]
    last_input = None
    for item in [{"role": "user", "content": items}] if isinstance(items, str) else items:
        item = {key: value for key, value in item.items() if key != "id"}
        blocks += _blocks(item["content"], role=item.get("role")) if "content" in item else [item]
        if item.get("role") == "user" or item.get("type", "").endswith("_output"):
            last_input = len(blocks) - 1
    model = body.get("model", "")
    scope = [model, body.get("reasoning", {}).get("effort")]
    version = re.match(r"gpt-(\d+(?:\.\d+)?)", model)
    if version and float(version[1]) < 5.6:
        everywhere = dict.fromkeys(range(len(blocks)), 5 * MINUTE)
        return Prompt(scope, blocks, everywhere, charges_for_writes=False)
    marks = [
        at
        for at, block in enumerate(blocks)
        if at == last_input or "prompt_cache_breakpoint" in block
    ]
    breakpoints = dict.fromkeys(marks[-MOST_BREAKPOINTS:], 30 * MINUTE)
    return Prompt([*scope, body.get("prompt_cache_key")], blocks, breakpoints)
