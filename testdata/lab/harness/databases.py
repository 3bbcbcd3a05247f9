"""PostgreSQL and MongoDB on loopback."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from harness.processes import LOOPBACK, free_ports, serving, started
from harness.scenario import LabError
from harness.tools import conda_program, install_debian


def _postgresql_bin() -> Path:
    def installed() -> list[Path]:
        return sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))

    if not installed():
        install_debian("postgresql")
    return installed()[-1].parent


@contextmanager
def postgresql(folder: Path) -> Iterator[Mapping[str, str]]:
    """Sets postgresql.port. The user "lab" may open the database "postgres" with any password."""
    programs = _postgresql_bin()
    user = "postgres" if os.geteuid() == 0 else None  # the server refuses to run as root
    if user:
        shutil.chown(folder, user)
    with started([programs / "initdb", "-D", "data", "-U", "lab", "-A", "trust", "--no-sync"], folder, user) as init:
        if init.process.wait() != 0:
            raise LabError(f"initdb failed:\n{init.log.read_text()}")
    [port] = free_ports(1)
    address = ["-h", LOOPBACK, "-p", str(port)]
    with serving([programs / "postgres", "-D", "data", *address, "-k", "", "-F"], folder, port, user) as server:
        server.wait_until(lambda: subprocess.call([programs / "pg_isready", "-q", *address]) == 0, "PostgreSQL")
        yield {"postgresql.port": str(port)}


@contextmanager
def mongodb(folder: Path) -> Iterator[Mapping[str, str]]:
    """Sets mongodb.port. Test commands such as configureFailPoint are on."""
    [port] = free_ports(1)
    options = ["--bind_ip", LOOPBACK, "--port", str(port), "--nounixsocket", "--setParameter", "enableTestCommands=1"]
    with serving([conda_program("mongod", "mongodb"), "--dbpath", folder, *options], folder, port):
        yield {"mongodb.port": str(port)}
