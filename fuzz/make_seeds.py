"""Writes each fuzz target's first inputs: make_seeds.py OUT INCIDENTS...

An incident is a folder with a heap.json and a thread dump, compressed or not.
"""

import gzip
import json
import lzma
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from small_hprof import hprof_of

TESTDATA = Path(__file__).parent.parent / "testdata"
NEXT_FILE = b"\n--next-file--\n"  # As in targets.cpp.
LARGEST = 100_000  # Larger seeds slow every run down and reach nothing more.


def content(path: Path) -> bytes:
    stored = path.read_bytes()
    if path.suffix == ".xz":
        return lzma.decompress(stored)
    return gzip.decompress(stored) if path.suffix == ".gz" else stored


def head(path: Path, lines: int) -> bytes:
    return b"".join(content(path).splitlines(keepends=True)[:lines])


def mat_incident() -> list[bytes]:
    """The first rows of the exports that give a proof, and the threads that they name."""
    pools, pipelines, owners = (
        head(TESTDATA / f"mat/oql-{name}.csv", rows)
        for name, rows in (("pools", 13), ("pipelines", 8), ("thread-pipelines", 5))
    )
    banner, *entries = content(TESTDATA / "incidents/booking-deadlock/jstack.txt.gz").split(b'\n"')
    named = [entry for entry in entries if entry.partition(b'"')[0] + b"," in owners]
    return [pools, pipelines, owners, b'\n"'.join([banner, *named, *entries[-8:]])]


def incidents(roots: Iterable[Path]) -> Iterator[tuple[bytes, bytes]]:
    for root in roots:
        for heap in sorted(root.rglob("heap.json*")):
            for dump in sorted(heap.parent.glob("jstack*"))[:1]:
                yield content(heap), content(dump)


def seeds(roots: Iterable[Path]) -> Iterator[tuple[str, list[bytes]]]:
    for heap, dump in incidents(roots):
        yield "threads", [dump]
        yield "heap_json", [heap, dump]
        yield "hprof", [hprof_of(json.loads(heap)), dump]
    for path in (TESTDATA / "dialects").rglob("*.*"):
        yield "threads", [content(path)]
    others = mat_incident()
    for path in (TESTDATA / "mat").iterdir():
        yield "mat", [head(path, 40), *others]
    for path in (TESTDATA / "fuzz").glob("*/*"):
        yield path.parent.name, [content(path)]


def main(out: Path, *roots: Path) -> None:
    for number, (target, files) in enumerate(seeds(roots)):
        seed = NEXT_FILE.join(files)
        if len(seed) <= LARGEST:
            (out / target).mkdir(parents=True, exist_ok=True)
            (out / target / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
