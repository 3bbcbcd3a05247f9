"""Two HTTP servers on loopback."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from harness.processes import LOOPBACK

BODY = b"an item\n"


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self) -> None:
        if self.path.startswith("/never"):
            self.rfile.read()  # until the client is gone
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not worth a line in the lab's output."""


class _Server(ThreadingHTTPServer):
    def handle_error(self, request: object, client_address: object) -> None:
        """A JVM that ends resets its connections."""


@contextmanager
def web_servers(_folder: Path) -> Iterator[Mapping[str, str]]:
    """Sets http.ports. /never gets no answer, and any other path a short body."""
    with ExitStack() as stack:
        servers = [stack.enter_context(_Server((LOOPBACK, 0), _Handler)) for _ in range(2)]
        for server in servers:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(server.shutdown)
        yield {"http.ports": ",".join(str(server.server_port) for server in servers)}
