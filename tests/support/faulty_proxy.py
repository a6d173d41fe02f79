"""An HTTP proxy on loopback, which records requests and can spoil chosen ones."""

import contextlib
import http.client
import re
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

_ERROR_CODES = {403: "AccessDenied", 500: "InternalError", 503: "SlowDown"}


@dataclass
class Request:
    method: str
    target: str  #: The path and query, decoded.
    headers: Mapping[str, str]  #: With names in lower case.
    status: int | None = None  #: What the client was told. None if it was told nothing.
    response_bytes: int = 0


@dataclass
class Fault:
    """What is done to the requests whose "METHOD /bucket/key?query" has a match of `pattern`."""

    pattern: str
    times: float = 1  #: How many to spoil. May be math.inf.
    skip: int = 0  #: How many to let by first.
    delay: float = 0  #: In seconds.
    before: Callable[[], object] | None = None  #: Runs before the server sees the request.
    #: How often the server gets the request. By default once, or never with `status` or `drop`.
    deliveries: int | None = None
    status: int | None = None  #: To answer with, whatever the server said.
    drop: bool = False  #: Hangs up with no answer.
    truncate: bool = False  #: Hangs up halfway through the answer.
    hits: int = 0


class Proxy(ThreadingHTTPServer):
    """Stands before a server on another port of loopback. Use it in a `with` statement.

    proxy.spoil("GET .*parquet", status=503, times=3)  # Refused.
    proxy.spoil("PUT .*json", drop=True)  # The request is lost.
    proxy.spoil("PUT .*json", drop=True, deliveries=1)  # The answer is lost.
    proxy.spoil("PUT .*json", deliveries=2)  # Repeated; the client gets the second answer.
    """

    request_queue_size = 128

    def __init__(self, server_port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream_port = server_port
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self.most_at_once = 0
        self._in_flight = 0
        self._faults: list[Fault] = []
        self._lock = threading.Lock()

    def __enter__(self) -> "Proxy":
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def spoil(self, pattern: str, **how) -> Fault:
        """The first fault that matches a request, and is not used up, applies to it."""
        self._faults.append(Fault(pattern, **how))
        return self._faults[-1]

    def reset(self) -> None:
        """Forgets the requests so far, and all faults."""
        with self._lock:
            self.requests, self._faults, self.most_at_once = [], [], 0

    def count(self, pattern: str = "") -> int:
        return sum(bool(re.search(pattern, f"{r.method} {r.target}")) for r in self.requests)

    @contextlib.contextmanager
    def serving(self, request: Request):
        """Gives the fault for a request, which may be one that does nothing."""
        with self._lock:
            self.requests.append(request)
            self._in_flight += 1
            self.most_at_once = max(self.most_at_once, self._in_flight)
            fault = self._choose(f"{request.method} {request.target}")
        try:
            yield fault
        finally:
            with self._lock:
                self._in_flight -= 1

    def _choose(self, line: str) -> Fault:
        for fault in self._faults:
            if fault.hits < fault.times and re.search(fault.pattern, line):
                if fault.skip == 0:
                    fault.hits += 1
                    return fault
                fault.skip -= 1
        return Fault("")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Proxy

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # Tests kill clients.
            super().handle()

    def log_message(self, *_: object) -> None:
        pass

    def _relay(self) -> None:
        body = self._read_body()
        headers = {name.lower(): value for name, value in self.headers.items()}
        request = Request(self.command, unquote(self.path), headers)
        with self.server.serving(request) as fault:
            time.sleep(fault.delay)
            if fault.before:
                fault.before()
            deliveries = fault.deliveries
            if deliveries is None:
                deliveries = 0 if fault.status or fault.drop else 1
            answers = [self._deliver(headers, body) for _ in range(deliveries)]
        self.close_connection |= fault.drop or fault.truncate
        if fault.drop:
            return
        status, fields, content = self._made_up(fault.status) if fault.status else answers[-1]
        request.status, request.response_bytes = status, len(content)
        self.send_response_only(status)
        for name, value in fields.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content[: len(content) // 2] if fault.truncate else content)

    do_DELETE = do_GET = do_HEAD = do_POST = do_PUT = _relay

    def _read_body(self) -> bytes:
        """As it is on the wire, chunks and all."""
        if self.headers.get("Transfer-Encoding") != "chunked":
            size = int(self.headers.get("Content-Length", 0))
            if len(body := self.rfile.read(size)) < size:
                raise ConnectionResetError
            return body
        parts = []
        while True:
            if not (line := self.rfile.readline()):
                raise ConnectionResetError
            size = int(line.partition(b";")[0], 16)
            parts += [line, self.rfile.read(size + 2)]
            if size == 0:
                return b"".join(parts)

    def _deliver(self, headers: dict[str, str], body: bytes) -> tuple[int, dict[str, str], bytes]:
        """The Host header goes on unchanged, since the client has signed it."""
        connection = http.client.HTTPConnection("127.0.0.1", self.server.upstream_port)
        with contextlib.closing(connection):
            connection.request(self.command, self.path, body or None, headers)
            response = connection.getresponse()
            content = response.read()
        fields = {name.lower(): value for name, value in response.getheaders()}
        fields.pop("connection", None)
        if fields.pop("transfer-encoding", None):
            fields["content-length"] = str(len(content))
        return response.status, fields, content

    @staticmethod
    def _made_up(status: int) -> tuple[int, dict[str, str], bytes]:
        if status < 300:
            return status, {"content-length": "0", "etag": '"0"'}, b""
        code = _ERROR_CODES.get(status, "InvalidRequest")
        content = f"<Error><Code>{code}</Code><Message>Spoilt by a test</Message></Error>".encode()
        return status, {"content-length": str(len(content))}, content
