"""The HTTP server, its log and its command line."""

import argparse
import contextlib
import json
import sys
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

from . import anthropic_messages, gemini, openai_chat, openai_responses, script
from .cache import BYTES_PER_TOKEN, Bill, Cache
from .player import Player
from .wire import Conversation, Failure, Format, Json, Reply, Response

FORMATS: list[Format] = [anthropic_messages, gemini, openai_chat, openai_responses]


class Server(ThreadingHTTPServer):
    # A benchmark opens hundreds of connections at once.
    request_queue_size = 1024

    def __init__(self, port: int, player: Player, log: Path | None, cache: Cache | None) -> None:
        super().__init__(("127.0.0.1", port), Exchange)
        self.player = player
        self.cache = cache
        self._log = log.open("a", encoding="utf-8") if log else None
        self._log_lock = threading.Lock()

    def record(self, entry: Json) -> None:
        if self._log:
            with self._log_lock:
                self._log.write(json.dumps(entry) + "\n")
                self._log.flush()


class Exchange(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # Clients are stopped in mid-request as a matter of course.
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        """Requests go to the log file, not to standard error."""

    def do_POST(self) -> None:
        raw = self._read_body()
        body: Json = None
        with contextlib.suppress(ValueError):
            body = json.loads(raw)
        path = urlsplit(self.path).path
        wire = next((wire for wire in FORMATS if wire.serves(path)), None)
        conversation = wire.read(body) if wire and isinstance(body, dict) else None
        cache = self.server.cache
        bill = cache.bill(path, body) if cache and conversation else None
        self.server.record(
            {
                "time": time.time(),
                "method": self.command,
                "path": self.path,
                "bytes": len(raw),
                "headers": {name.lower(): value for name, value in self.headers.items()},
                "body": body,
                "prompt": conversation and conversation.prompt,
                "turn": conversation and conversation.turn,
                "bill": bill and {"total": bill.total, "read": bill.read, "written": bill.written},
            }
        )
        tokens = len(raw) // BYTES_PER_TOKEN
        if wire and conversation:
            self._play(wire, conversation, body, bill or Bill(tokens))
        elif path.endswith(("/count_tokens", ":countTokens")):
            self._send(Response.json({"input_tokens": tokens, "totalTokens": tokens}))
        else:
            # Codex drops its WebSocket for plain HTTP without a retry only on a 426.
            status = 426 if "upgrade" in self.headers else 404
            self._send(Response.json({"error": {"message": f"nothing at {path}"}}, status))

    do_GET = do_HEAD = do_POST

    def _read_body(self) -> bytes:
        if self.headers.get("transfer-encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("content-length", "0")))
        chunks = []
        while size := int(self.rfile.readline().strip() or b"0", 16):
            chunks.append(self.rfile.read(size))
            self.rfile.readline()
        self.rfile.readline()
        return b"".join(chunks)

    def _play(self, wire: Format, conversation: Conversation, body: Json, bill: Bill) -> None:
        match self.server.player.answer(conversation, body.get("model", "scripted"), bill.total):
            case Reply() as reply:
                if self.server.cache:
                    self.server.cache.keep(bill)
                reply = replace(reply, cache_read_tokens=bill.read, cache_write_tokens=bill.written)
                self._send(wire.write(reply, bool(body.get("stream")) or ":stream" in self.path))
            case Failure(status="hang_up"):
                self.close_connection = True
            case Failure() as failure:
                response = wire.fail(failure)
                if failure.retry_after is not None:
                    wait = {"retry-after": str(failure.retry_after)}
                    response = replace(response, headers=response.headers | wait)
                self._send(response)
            case Response() as response:
                self._send(response)

    def _send(self, response: Response) -> None:
        payload = response.body.encode()
        self.send_response(response.status)
        for name, value in ({"content-length": str(len(payload))} | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(payload)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="scripted_model",
        description=sys.modules["scripted_model"].__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("script", nargs="?", type=Path, help="the rules to follow")
    parser.add_argument("--log", type=Path, help="the file that requests are added to")
    parser.add_argument("--port", type=int, default=0, help="by default, any free port")
    parser.add_argument("--cache", action="store_true", help="simulate the prompt caches")
    arguments = parser.parse_args()
    try:
        rules = script.parse(json.loads(arguments.script.read_bytes()) if arguments.script else [])
    except (OSError, ValueError, script.ScriptError) as error:
        parser.exit(2, f"{arguments.script}: {error}\n")
    cache = Cache() if arguments.cache else None
    server = Server(arguments.port, Player(rules), arguments.log, cache)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.buffer.read()
