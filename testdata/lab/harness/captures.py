"""A capture is a folder of one run's dumps and its truth. A fixture is its small, committed form."""

import gzip
import json
import shutil
import tempfile
from pathlib import Path

from harness.jvm import running
from harness.scenario import LAB, Scenario
from harness.tools import run

FIXTURES = LAB.parent / "incidents"
HEAP = "heap.hprof.gz"
TRUTH = "truth.json"


def thread_dumps(capture: Path) -> list[Path]:
    """The thread dumps taken before the heap."""
    return [file for file in (capture / "jstack.txt", capture / "threads.json") if file.exists()]


def _compress(source: Path, target: Path, level: int) -> None:
    with open(source, "rb") as plain, gzip.GzipFile(target, "wb", level, mtime=0) as packed:
        shutil.copyfileobj(plain, packed)


def replace(capture: Path, staged: Path) -> None:
    if (capture / TRUTH).exists():
        shutil.rmtree(capture)
    shutil.copytree(staged, capture, dirs_exist_ok=True)


def take(scenario: Scenario, capture: Path) -> None:
    """Runs the scenario. An earlier capture in the same folder is replaced only if this one succeeds."""
    with running(scenario) as jvm:
        staged = jvm.folder / "capture"
        staged.mkdir()
        (staged / "jstack.txt").write_bytes(jvm.jstack())
        if scenario.virtual_threads:
            shutil.move(jvm.json_thread_dump(), staged)
        heap = jvm.heap_dump()
        if scenario.second_dump:
            (staged / "jstack-2.txt").write_bytes(jvm.jstack())
        (staged / TRUTH).write_text(json.dumps(jvm.finish(), indent=1) + "\n")
        _compress(heap, staged / HEAP, level=1)
        if (jvm.folder / "dialects").exists():
            shutil.move(jvm.folder / "dialects", staged)
        replace(capture, staged)


def write_fixture(binary: Path, capture: Path) -> None:
    fixture = FIXTURES / capture.name
    with tempfile.TemporaryDirectory() as scratch:
        summary = Path(scratch, "heap.json")
        run(binary, "extract", capture / HEAP, "-o", summary)
        fixture.mkdir(parents=True, exist_ok=True)
        for file in (*thread_dumps(capture), summary):
            _compress(file, fixture / f"{file.name}.gz", level=9)
    shutil.copy(capture / TRUTH, fixture)
