"""Redis on loopback: one server, several, a cluster, or a server watched by a sentinel."""

from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from pathlib import Path

from harness.processes import LOOPBACK, Child, free_ports, serving
from harness.scenario import Server
from harness.tools import debian_program, run

PASSWORD = "hunter2-canary"  # Lab.SECRET
SLOTS = 16384


def _node(folder: Path, port: int, configuration: str, *options: str) -> AbstractContextManager[Child]:
    home = folder / str(port)
    home.mkdir()
    (home / "redis.conf").write_text(f"bind {LOOPBACK}\nport {port}\n{configuration}\n")
    return serving([debian_program("redis-server", "redis-server"), home / "redis.conf", *options], home, port)


def _ask(port: int, *words: str | int) -> bytes:
    client = debian_program("redis-cli", "redis-tools")
    return run(client, "-h", LOOPBACK, "-p", str(port), *map(str, words), env={"REDISCLI_AUTH": PASSWORD})


@contextmanager
def redis(folder: Path) -> Iterator[Mapping[str, str]]:
    """Sets redis.port. The password is Lab.SECRET."""
    [port] = free_ports(1)
    with _node(folder, port, f'save ""\nrequirepass {PASSWORD}'):
        yield {"redis.port": str(port)}


def freeze(port: int) -> None:
    """The server keeps its connections, and answers nothing for ten minutes."""
    _ask(port, "client", "pause", 600_000)


def redis_shards(count: int) -> Server:
    """Independent servers. Sets redis.ports."""

    @contextmanager
    def start(folder: Path) -> Iterator[Mapping[str, str]]:
        with ExitStack() as running:
            yield {"redis.ports": ",".join(running.enter_context(redis(folder))["redis.port"] for _ in range(count))}

    return start


@contextmanager
def redis_sentinel(folder: Path) -> Iterator[Mapping[str, str]]:
    """Sets redis.port and sentinel.port. The master is named "primary"."""
    with redis(folder) as master:
        [port] = free_ports(1)
        watch = f"sentinel monitor primary {LOOPBACK} {master['redis.port']} 1\nsentinel auth-pass primary {PASSWORD}"
        with _node(folder, port, watch, "--sentinel"):
            yield {**master, "sentinel.port": str(port)}


def _sees_whole_cluster(port: int) -> bool:
    return b"cluster_state:ok" in _ask(port, "cluster", "info")


def redis_cluster(masters: int) -> Server:
    """Sets redis.ports, in the order of the masters' equal slot ranges."""

    @contextmanager
    def start(folder: Path) -> Iterator[Mapping[str, str]]:
        unused = free_ports(2 * masters)
        ports, buses = sorted(unused[:masters]), unused[masters:]
        with ExitStack() as running:
            nodes = []
            for index, (port, bus) in enumerate(zip(ports, buses, strict=True)):
                configuration = f'save ""\nrequirepass {PASSWORD}\ncluster-enabled yes\ncluster-port {bus}'
                nodes.append(running.enter_context(_node(folder, port, configuration)))
                _ask(port, "cluster", "addslotsrange", SLOTS * index // masters, SLOTS * (index + 1) // masters - 1)
                _ask(port, "cluster", "set-config-epoch", index + 1)
                # Introducing every pair is quicker than leaving it to gossip.
                for earlier in ports[:index]:
                    _ask(earlier, "cluster", "meet", LOOPBACK, port, bus)
            for node, port in zip(nodes, ports, strict=True):
                node.wait_until(partial(_sees_whole_cluster, port), "the cluster to form")
            yield {"redis.ports": ",".join(map(str, ports))}

    return start
