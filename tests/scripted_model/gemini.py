"""The Gemini API."""

from .wire import Call, Conversation, Failure, Json, Message, Reply, Response, texts_of

ERRORS: dict[int | str, tuple[int, str, str]] = {
    401: (401, "UNAUTHENTICATED", "API key not valid."),
    404: (404, "NOT_FOUND", "There is no such model."),
    429: (429, "RESOURCE_EXHAUSTED", "Too many requests."),
    "no_credit": (429, "RESOURCE_EXHAUSTED", "You exceeded your current quota."),
    "overflow": (400, "INVALID_ARGUMENT", "The input token count exceeds the maximum."),
}


def serves(path: str) -> bool:
    return path.endswith((":generateContent", ":streamGenerateContent"))


def read(body: Json) -> Conversation:
    instructions = texts_of(body.get("systemInstruction", {}).get("parts"))
    groups = body.get("tools", [])
    tools = [tool for group in groups for tool in group.get("functionDeclarations", [])]
    return Conversation.of(instructions, [_message(item) for item in body["contents"]], tools)


def _message(item: Json) -> Message:
    if item.get("role") != "model":
        return Message("user", texts_of(item["parts"]))
    calls = [part["functionCall"] for part in item["parts"] if "functionCall" in part]
    return Message("model", [], [call["id"] for call in calls if "id" in call])


def write(reply: Reply, streamed: bool) -> Response:
    candidate = {
        "index": 0,
        "content": {"role": "model", "parts": [_part(block) for block in reply.blocks]},
        "finishReason": {"end": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[reply.stop],
    }
    usage = {
        "promptTokenCount": reply.input_tokens,
        "candidatesTokenCount": reply.output_tokens,
        "totalTokenCount": reply.input_tokens + reply.output_tokens,
    }
    response = {"responseId": reply.id, "candidates": [candidate], "usageMetadata": usage}
    return Response.events([response]) if streamed else Response.json(response)


def _part(block: str | Call) -> Json:
    if isinstance(block, str):
        return {"text": block}
    return {"functionCall": {"id": block.id, "name": block.name, "args": block.input}}


def fail(failure: Failure) -> Response:
    other = (failure.status if isinstance(failure.status, int) else 500, "INTERNAL", "")
    code, status, message = ERRORS.get(failure.status, other)
    message = failure.message or message or "The script fails this request."
    return Response.json({"error": {"code": code, "status": status, "message": message}}, code)
