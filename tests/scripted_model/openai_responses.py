"""OpenAI's Responses API."""

import json
from collections.abc import Iterator

from . import openai_chat
from .wire import Call, Conversation, Failure, Json, Message, Reply, Response, texts_of


def serves(path: str) -> bool:
    return path.endswith("/responses")


def read(body: Json) -> Conversation:
    items = body["input"]
    if isinstance(items, str):
        items = [{"role": "user", "content": items}]
    # Codex sends some models their tools as an item of the input.
    tools = [tool for holder in [body, *items] for tool in _tools(holder)]
    messages = [_message(item) for item in items]
    return Conversation.of(texts_of(body.get("instructions")), messages, tools)


def _tools(holder: Json) -> Iterator[Json]:
    for tool in holder.get("tools", []):
        yield tool
        yield from _tools(tool)


def _message(item: Json) -> Message:
    if item.get("type") in ("function_call", "custom_tool_call"):
        return Message("model", [], [item["call_id"]])
    if item.get("role") == "assistant":
        return Message("model", [])
    return Message("user" if item.get("role") == "user" else "other", texts_of(item.get("content")))


def write(reply: Reply, streamed: bool) -> Response:
    response: Json = {
        "id": f"resp_{reply.id}",
        "object": "response",
        "created_at": 0,
        "model": reply.model,
        "status": "completed",
        "output": [_item(reply, index) for index in range(len(reply.blocks))],
        "usage": {
            "input_tokens": reply.input_tokens,
            "input_tokens_details": {
                "cached_tokens": reply.cache_read_tokens,
                "cache_write_tokens": reply.cache_write_tokens,
            },
            "output_tokens": reply.output_tokens,
            "total_tokens": reply.input_tokens + reply.output_tokens,
        },
    }
    if reply.stop != "end":
        reason = "max_output_tokens" if reply.stop == "length" else "content_filter"
        response |= {"status": "incomplete", "incomplete_details": {"reason": reason}}
    return Response.events(_events(response)) if streamed else Response.json(response)


def _item(reply: Reply, index: int) -> Json:
    block = reply.blocks[index]
    item: Json = {"id": f"item_{reply.id}_{index}", "status": "completed"}
    if not isinstance(block, Call):
        content = [{"type": "output_text", "text": block, "annotations": []}]
        return item | {"type": "message", "role": "assistant", "content": content}
    item |= {"call_id": f"call_{block.id}", "name": block.name}
    if block.namespace:
        item["namespace"] = block.namespace
    if isinstance(block.input, str):
        return item | {"type": "custom_tool_call", "input": block.input}
    return item | {"type": "function_call", "arguments": json.dumps(block.input)}


def _events(response: Json) -> Iterator[Json]:
    opening: Json = {"status": "in_progress", "output": [], "usage": None}
    yield {"type": "response.created", "response": response | opening}
    for index, item in enumerate(response["output"]):
        yield {"type": "response.output_item.added", "output_index": index, "item": item}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": f"response.{response['status']}", "response": response}


def fail(failure: Failure) -> Response:
    if failure.status != "overflow":
        return openai_chat.fail(failure)
    # This API finds an overflow only after the stream has begun.
    _, error = openai_chat.error_of(failure)
    response = {"id": "resp_failed", "status": "failed", "error": error}
    return Response.events([{"type": "response.failed", "response": response}])
