"""The benchmark's inputs: dumps of the lab's real JVMs, made on first use and then cached."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.captures import TRUTH
from harness.jvm import Json, Jvm, running
from harness.scenario import Scenario
from harness.tools import CACHE, filling, say
from scenarios import all_scenarios
from scenarios.jdk import office
from scenarios.jedis import V2, V7, YES, shop
from scenarios.memory import DUMP_WHEN_FULL

PRODUCTS_PER_GB = 2_650_000  # at eight objects each, 21 million objects
LETTERS = 2_700_000  # 24 million objects
FOUR_HUNDRED_THREADS = {"shards": "5", "capacity": "20", "queued": "60"}
LOG_DUMPS = 80
BATCH_DUMPS = 1000


@dataclass(frozen=True)
class Incident:
    folder: Path

    @property
    def threads(self) -> Path:
        """The thread dump that lists every thread."""
        with_virtual = self.folder / "threads.json"
        return with_virtual if with_virtual.exists() else self.folder / "jstack.txt"

    @property
    def heap(self) -> Path:
        return self.folder / "heap.hprof"

    @property
    def truth(self) -> Json:
        truth: Json = json.loads((self.folder / TRUTH).read_text())
        return truth


def _cached(name: str, make: Callable[[Path], object]) -> Path:
    folder = CACHE / "bench" / name
    with filling(folder) as missing:
        if missing:
            say(f"Generating {folder}")
            make(folder)
    return folder


def _incident(name: str, scenario: Scenario, more: Callable[[Jvm, Path], object] | None = None) -> Incident:
    def capture(folder: Path) -> None:
        with running(scenario) as jvm:
            (folder / "jstack.txt").write_bytes(jvm.jstack())
            if scenario.virtual_threads:
                shutil.move(jvm.json_thread_dump(), folder)
            shutil.move(jvm.heap_dump(), folder)
            if more:
                more(jvm, folder)
            (folder / TRUTH).write_text(json.dumps(jvm.finish()))

    return Incident(_cached(name, capture))


def _large(main: str, gigabytes: int, version: str = V7, **options: Any) -> Scenario:
    threads = FOUR_HUNDRED_THREADS if main == "PoolCycle" else {"workers": "200"}
    megabytes = gigabytes * 1000 + 1000
    options["jvm_options"] = [f"-Xms{megabytes}m", f"-Xmx{megabytes}m"]
    return shop("large", main, version, {"products": str(gigabytes * PRODUCTS_PER_GB), **threads}, **options)


def deadlock() -> Incident:
    """Also has blocks.hprof.gz, which the JVM compressed itself."""

    def compressed(jvm: Jvm, folder: Path) -> None:
        jvm.jcmd("GC.heap_dump", "-all", "-gz=1", str(folder / "blocks.hprof.gz"))

    return _incident("deadlock-1gb", _large("PoolCycle", 1), compressed)


def deadlock_gzip() -> Path:
    def compress(folder: Path) -> None:
        with open(folder / "heap.hprof.gz", "wb") as packed:
            subprocess.run(["gzip", "-c", deadlock().heap], stdout=packed, check=True)

    return _cached("deadlock-1gb-gzip", compress) / "heap.hprof.gz"


def leak() -> Incident:
    return _incident("leak-1gb", _large("Leak", 1))


def jdk8() -> Incident:
    return _incident("jdk8-1gb", _large("PoolCycle", 1, V2, jdk=8, gc="Parallel"))


def zgc() -> Incident:
    return _incident("zgc-1gb", _large("PoolCycle", 1, jdk=21, gc="Z"))


def huge() -> Incident:
    return _incident("deadlock-10gb", _large("PoolCycle", 10))


def virtual_threads(count: int) -> Incident:
    settings = {"virtual": YES, "shards": "10", "capacity": "10", "queued": str(count // 10 - 10)}
    options: dict[str, Any] = {"jdk": 25, "virtual_threads": True, "jvm_options": ["-Xmx2g"]}
    return _incident(f"virtual-{count}", shop("many", "PoolCycle", V7, settings, **options))


def platform_threads(count: int) -> Incident:
    """Ten threads to a pool."""
    settings = {"shards": str(count // 10), "capacity": "2", "queued": "8"}
    return _incident(f"platform-{count}", shop("many", "PoolCycle", V7, settings, jvm_options=["-Xmx2g", "-Xss256k"]))


def self_asking_loop(letters: int, callers: int) -> Incident:
    settings = {"letters": str(letters), "callers": str(callers)}
    scenario = office("loop", "SelfAskingLoop", settings, jdk=21, live_heap=True, jvm_options=["-Xmx2g", "-Xss256k"])
    return _incident(f"loop-{letters}-{callers}", scenario)


def out_of_memory(shape: str) -> Incident:
    """About 30 million objects of an "archive" or a "depot", which the JVM dumped at the error."""
    options = [*DUMP_WHEN_FULL, "-Xmx780m"]
    return _incident(f"full-{shape}", office("full", "Hoard", {"shape": shape}, jdk=21, jvm_options=options))


def hoard(shape: str, count: int) -> Incident:
    settings = {"shape": shape, "count": str(count)}
    return _incident(f"{shape}-{count}", office(shape, "Hoard", settings, jvm_options=["-Xmx3g"]))


def reference_scenario() -> Scenario:
    return next(scenario for scenario in all_scenarios() if scenario.name == "reference")


def reference() -> Incident:
    return _incident("reference", reference_scenario())


def watched() -> Incident:
    """400 hung threads. Also has dumps.log, where a watchdog has dumped them again and again."""

    def log(jvm: Jvm, folder: Path) -> None:
        with open(folder / "dumps.log", "wb") as dumps:
            for _ in range(LOG_DUMPS):
                dumps.write(f"{time.strftime('%F %T')} WARN watchdog: no request has finished\n".encode())
                dumps.write(jvm.jstack())

    return _incident("watched", shop("watched", "PoolCycle", V2, FOUR_HUNDRED_THREADS, jdk=8), log)


def fleet() -> Path:
    """A folder per host, each with a copy of one 400-thread dump."""

    def copy(folder: Path) -> None:
        threads = watched().threads
        for host in range(BATCH_DUMPS):
            (folder / f"host-{host:04}").mkdir()
            shutil.copy(threads, folder / f"host-{host:04}")

    return _cached("fleet", copy)
