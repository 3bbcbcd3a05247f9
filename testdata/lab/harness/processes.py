"""Child processes that end with the block that started them, and loopback ports for them."""

import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness.scenario import LabError

LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 600


@dataclass(frozen=True)
class Child:
    process: subprocess.Popen[bytes]
    log: Path

    def wait_until(self, ready: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not ready():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise LabError(f"gave up waiting for {what}:\n{self.log.read_text(errors='replace')[-3000:]}")
            time.sleep(0.05)


@contextmanager
def started(command: Sequence[str | Path], folder: Path, user: str | None = None) -> Iterator[Child]:
    """Runs a command in a folder with an empty environment, since a heap dump would keep it."""
    log = folder / "output.log"
    nothing: dict[str, str] = {}
    with open(log, "wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env=nothing, user=user, stdin=subprocess.PIPE, stdout=output, stderr=output
        )
    with process:
        try:
            yield Child(process, log)
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


def free_ports(count: int) -> list[int]:
    with ExitStack() as held:
        ports = [held.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)]
    return ports


@contextmanager
def serving(command: Sequence[str | Path], folder: Path, port: int, user: str | None = None) -> Iterator[Child]:
    """Starts a server and waits until it accepts connections."""

    def listens() -> bool:
        with socket.socket() as probe:
            return probe.connect_ex((LOOPBACK, port)) == 0

    with started(command, folder, user) as server:
        server.wait_until(listens, f"{Path(command[0]).name} on port {port}")
        yield server
