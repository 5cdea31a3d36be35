"""OpenAI's chat completions, which most local servers speak too."""

import json
from collections.abc import Iterator

from .wire import Call, Conversation, Failure, Json, Message, Reply, Response, fragments, texts_of

ERRORS: dict[int | str, tuple[int, str, str]] = {
    401: (401, "invalid_api_key", "Incorrect API key provided."),
    404: (404, "model_not_found", "There is no such model."),
    429: (429, "rate_limit_exceeded", "Too many requests."),
    "no_credit": (429, "insufficient_quota", "You exceeded your current quota."),
    "overflow": (400, "context_length_exceeded", "The input exceeds the context window."),
}


def serves(path: str) -> bool:
    return path.endswith("/chat/completions")


def read(body: Json) -> Conversation:
    messages = [_message(message) for message in body["messages"]]
    return Conversation.of([], messages, [tool["function"] for tool in body.get("tools", [])])


def _message(message: Json) -> Message:
    if message["role"] == "assistant":
        return Message("model", [], [call["id"] for call in message.get("tool_calls") or []])
    return Message("user" if message["role"] == "user" else "other", texts_of(message["content"]))


def write(reply: Reply, streamed: bool) -> Response:
    head = {"id": f"chatcmpl-{reply.id}", "created": 0, "model": reply.model}
    finish = "tool_calls" if reply.calls else "stop"
    if reply.stop == "length":
        finish = "length"
    usage = {
        "prompt_tokens": reply.input_tokens,
        "completion_tokens": reply.output_tokens,
        "total_tokens": reply.input_tokens + reply.output_tokens,
    }
    text_key = "refusal" if reply.stop == "refusal" else "content"
    if streamed:
        head["object"] = "chat.completion.chunk"
        choices = [{"delta": delta, "finish_reason": None} for delta in _deltas(reply, text_key)]
        choices.append({"delta": {}, "finish_reason": finish})
        chunks = [head | {"choices": [{"index": 0, **choice}]} for choice in choices]
        chunks.append(head | {"choices": [], "usage": usage})
        return Response.events(chunks, end="data: [DONE]\n\n")
    message: Json = {"role": "assistant", "content": None, text_key: reply.text or None}
    if reply.calls:
        message["tool_calls"] = [_call(call) for call in reply.calls]
    choice = {"index": 0, "message": message, "finish_reason": finish}
    return Response.json(head | {"object": "chat.completion", "choices": [choice], "usage": usage})


def _call(call: Call) -> Json:
    arguments = call.input if isinstance(call.input, str) else json.dumps(call.input)
    function = {"name": call.name, "arguments": arguments}
    return {"id": f"call_{call.id}", "type": "function", "function": function}


def _deltas(reply: Reply, text_key: str) -> Iterator[Json]:
    yield {"role": "assistant", "content": ""}
    for part in fragments(reply.text):
        yield {text_key: part}
    for index, call in enumerate(reply.calls):
        yield {"tool_calls": [{"index": index, **_call(call)}]}


def error_of(failure: Failure) -> tuple[int, Json]:
    """The status and error object, which the Responses API shares."""
    other = (failure.status if isinstance(failure.status, int) else 500, "server_error", "")
    status, code, message = ERRORS.get(failure.status, other)
    message = failure.message or message or "The script fails this request."
    return status, {"type": code, "code": code, "param": None, "message": message}


def fail(failure: Failure) -> Response:
    status, error = error_of(failure)
    return Response.json({"error": error}, status)
