"""Writes each fuzz target's first inputs: make_seeds.py OUT INCIDENTS...

An incident is a folder with a heap.json and a thread dump, compressed or not.
"""

import gzip
import json
import lzma
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import made_up_seeds as made_up
from small_hprof import hprof_of

TESTDATA = Path(__file__).parent.parent / "testdata"
NEXT_FILE = b"\n--next-file--\n"  # As in targets.cpp.
LARGEST = 100_000  # Larger seeds slow every run down and reach nothing more.
SMALL = 16_000  # For files that several seeds are made of.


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


def of_series(dumps: list[bytes]) -> Iterator[tuple[str, list[bytes]]]:
    texts = [dump.decode(errors="replace") for dump in dumps]
    yield "threads", dumps
    if len(dumps[0]) > SMALL:
        return
    yield "samples", [*dumps[:2], *(made_up.sample(texts[at], f"file-{at}", 40 * at) for at in (0, 1))]
    yield "samples", [made_up.top(texts[0], 0) + dumps[0] + made_up.top(texts[1], 40) + dumps[1]]
    yield "samples", [dumps[0], made_up.busybox_top(texts[0])]
    yield from (("html", [page]) for page in made_up.pages(texts[0]))
    yield from (("travelled", [text]) for text in made_up.travelled(texts[0]))
    yield from (("packed", [file]) for file in made_up.packed(dumps[0]))


def seeds(roots: list[Path]) -> Iterator[tuple[str, list[bytes]]]:
    for heap, dump in incidents(roots):
        summary = json.loads(heap)
        yield "threads", [dump]
        yield "heap_json", [heap, dump]
        yield "hprof", [hprof_of(summary), dump]
        if "memory" in summary and len(heap) < SMALL:
            yield "memory", [heap]
            yield "memory", [heap, json.dumps({**summary, "time_ms": 1}).encode()]
    for second in sorted(path for root in roots for path in root.rglob("jstack-2*")):
        yield from of_series([content(path) for path in sorted(second.parent.glob("jstack-*"))])
    for path in (TESTDATA / "dialects").rglob("*.*"):
        if path.suffix not in (".java", ".md"):
            yield "html" if path.suffix == ".html" else "dialects", [content(path)]
    others = mat_incident()
    for path in (TESTDATA / "mat").iterdir():
        yield ("html", [content(path), *others]) if path.suffix == ".html" else ("mat", [head(path, 40), *others])
    for path in (TESTDATA / "stored/reports").iterdir():
        yield "stored", [content(path), content(TESTDATA / "stored/known.json")]
    yield "perf_data", [made_up.perf_data()]
    for path in (TESTDATA / "fuzz").glob("*/*"):
        yield path.parent.name, [content(path)]


def main(out: Path, *roots: Path) -> None:
    for number, (target, files) in enumerate(seeds(list(roots))):
        seed = NEXT_FILE.join(files)
        if len(seed) <= LARGEST:
            (out / target).mkdir(parents=True, exist_ok=True)
            (out / target / f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
