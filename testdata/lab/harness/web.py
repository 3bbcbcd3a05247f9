"""Peers on loopback: two HTTP servers, and a listener that reads nothing."""

import random
import socket
import threading
import time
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
        if self.path.startswith("/within/"):
            time.sleep(random.uniform(0.5, 1) * int(self.path.removeprefix("/within/")) / 1000)
        self.send_response(200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are not worth a line in the lab's output."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request: object, client_address: object) -> None:
        """A JVM that ends resets its connections."""


@contextmanager
def web_servers(_folder: Path) -> Iterator[Mapping[str, str]]:
    """Sets http.ports. /never gets no answer, and any other path a short body: /within/N after N/2 to N ms."""
    with ExitStack() as stack:
        servers = [stack.enter_context(_Server((LOOPBACK, 0), _Handler)) for _ in range(2)]
        for server in servers:
            threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
            stack.callback(server.shutdown)
        yield {"http.ports": ",".join(str(server.server_port) for server in servers)}


@contextmanager
def deaf_collector(_folder: Path) -> Iterator[Mapping[str, str]]:
    """Sets collector.port. A client can connect, and its writes block after a few kilobytes."""
    with socket.create_server((LOOPBACK, 0)) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        yield {"collector.port": str(listener.getsockname()[1])}
