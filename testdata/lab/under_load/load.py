"""The service's clients, and what they saw."""

import random
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from harness.jvm import Jvm
from harness.processes import LOOPBACK, PATIENCE_SECONDS, free_ports
from under_load.scenario import Clients


@contextmanager
def service_ports(_folder: Path) -> Iterator[Mapping[str, str]]:
    """Sets service.port and management.port, for the service to listen on."""
    yield dict(zip(("service.port", "management.port"), map(str, free_ports(2)), strict=True))


def _connect(jvm: Jvm, port: str) -> HTTPConnection:
    return HTTPConnection(LOOPBACK, int(jvm.settings[port]), timeout=PATIENCE_SECONDS)


def request(jvm: Jvm, path: str, method: str = "GET") -> bytes:
    with closing(_connect(jvm, "management.port" if path.startswith("/actuator") else "service.port")) as connection:
        connection.request(method, path)
        return connection.getresponse().read()


class Load:
    def __init__(self, jvm: Jvm) -> None:
        self.answers: list[float] = []  # the seconds that each took
        self.failures: list[str] = []
        self._jvm = jvm
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    def add(self, groups: Iterable[Clients]) -> None:
        for clients in groups:
            for _ in range(clients.count):
                self._threads.append(threading.Thread(target=self._keep_asking, args=(clients,), daemon=True))
                self._threads[-1].start()

    def stop(self) -> None:
        self._stopping.set()

    def drain(self, seconds: float) -> None:
        """Stops, and counts a request that is still unanswered after this time as failed."""
        self.stop()
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))
        self.failures += ["no answer" for thread in self._threads if thread.is_alive()]

    def _keep_asking(self, clients: Clients) -> None:
        with closing(_connect(self._jvm, "service.port")) as connection:
            while not self._stopping.wait(random.uniform(0, 2 * clients.pause)):
                start = time.monotonic()
                try:
                    connection.request("GET", clients.path)
                    response = connection.getresponse()
                    response.read()
                except (OSError, HTTPException) as error:
                    self.failures.append(f"{clients.path}: {error!r}")
                    return
                if response.status != 200:
                    self.failures.append(f"{clients.path}: status {response.status}")
                    return
                self.answers.append(time.monotonic() - start)
