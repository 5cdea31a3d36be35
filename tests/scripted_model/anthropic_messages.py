"""The Anthropic Messages API."""

import json
from collections.abc import Iterator

from .wire import Call, Conversation, Failure, Json, Message, Reply, Response, fragments, texts_of

ERRORS: dict[int | str, tuple[str, str]] = {
    400: ("invalid_request_error", "The request is not valid."),
    401: ("authentication_error", "invalid x-api-key"),
    403: ("permission_error", "This key may not use the model."),
    404: ("not_found_error", "There is no such model."),
    429: ("rate_limit_error", "Too many requests."),
    529: ("overloaded_error", "Overloaded"),
    "no_credit": ("invalid_request_error", "Your credit balance is too low to access the API."),
    "overflow": ("invalid_request_error", "prompt is too long: 2000000 tokens > 1000000 maximum"),
}
# Claude Code turns to a fallback model only after a refusal that has a category.
REFUSAL = {"type": "refusal", "category": "cyber", "explanation": None}


def serves(path: str) -> bool:
    return path.endswith("/messages")


def read(body: Json) -> Conversation:
    messages = [_message(message) for message in body["messages"]]
    return Conversation.of(texts_of(body.get("system")), messages, body.get("tools", []))


def _message(message: Json) -> Message:
    content = message["content"]
    if message["role"] != "assistant":
        return Message("user" if message["role"] == "user" else "other", texts_of(content))
    blocks = content if isinstance(content, list) else []
    return Message("model", [], [block["id"] for block in blocks if block["type"] == "tool_use"])


def write(reply: Reply, streamed: bool) -> Response:
    natural = "tool_use" if reply.calls else "end_turn"
    message = {
        "type": "message",
        "id": f"msg_{reply.id}",
        "role": "assistant",
        "model": reply.model,
        "content": [_block(block) for block in reply.blocks],
        "stop_reason": {"end": natural, "length": "max_tokens", "refusal": "refusal"}[reply.stop],
        "stop_sequence": None,
        "stop_details": REFUSAL if reply.stop == "refusal" else None,
        "usage": {
            "input_tokens": reply.input_tokens - reply.cache_read_tokens - reply.cache_write_tokens,
            "cache_read_input_tokens": reply.cache_read_tokens,
            "cache_creation_input_tokens": reply.cache_write_tokens,
            "output_tokens": reply.output_tokens,
        },
    }
    return Response.events(_events(message)) if streamed else Response.json(message)


def _block(block: str | Call) -> Json:
    if isinstance(block, str):
        return {"type": "text", "text": block}
    return {"type": "tool_use", "id": f"toolu_{block.id}", "name": block.name, "input": block.input}


def _events(message: Json) -> Iterator[Json]:
    usage = message["usage"]
    opening = {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
    yield {"type": "message_start", "message": message | opening}
    for index, block in enumerate(message["content"]):
        if block["type"] == "text":
            empty, kind, key, whole = block | {"text": ""}, "text_delta", "text", block["text"]
        else:
            empty, kind, key = block | {"input": {}}, "input_json_delta", "partial_json"
            whole = json.dumps(block["input"])
        yield {"type": "content_block_start", "index": index, "content_block": empty}
        for part in fragments(whole):
            delta = {"type": kind, key: part}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {
        "type": "message_delta",
        "delta": {key: message[key] for key in ("stop_reason", "stop_sequence", "stop_details")},
        "usage": {"output_tokens": usage["output_tokens"]},
    }
    yield {"type": "message_stop"}


def fail(failure: Failure) -> Response:
    kind, message = ERRORS.get(failure.status, ("api_error", "The script fails this request."))
    error = {"type": kind, "message": failure.message or message}
    status = failure.status if isinstance(failure.status, int) else 400
    return Response.json({"type": "error", "error": error}, status)
