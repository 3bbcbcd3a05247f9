"""The rows of the benchmark. Each docstring is the row's title."""

import contextlib
import json
import re
from collections.abc import Callable
from pathlib import Path

import inputs
from harness.jvm import running
from harness.tools import jdk_bin, run
from harness.truth import dishonesty
from inputs import Incident
from measure import Measurement
from peers import HPROF_ANALYZER, HPROF_SLURP, TDSCOPE
from session import MEGABYTE, Session

CATALOG = "com.example.shop.Catalog"


def _against_slurp(session: Session, incident: Incident, target: float) -> None:
    session.faster(session.proof(incident), target, HPROF_SLURP.name, session.peer(HPROF_SLURP, incident.heap))


def _mentions(session: Session, result: Measurement, text: str) -> None:
    session.require([] if text.encode() in result.output else [f"the answer does not mention {text}"])


def _parking_address(incident: Incident) -> str:
    return str(re.findall(r"parking to wait for +<(0x\w+)>", incident.threads.read_text())[-1])


def _summary(session: Session, incident: Incident) -> Path:
    summary = session.scratch / "heap.json"
    run(session.binary, "extract", incident.heap, "-o", summary)
    return summary


def proof(session: Session) -> None:
    """A deadlock, from a thread dump and a 1 GB hprof"""
    _against_slurp(session, inputs.deadlock(), 7)


def wakers(session: Session) -> None:
    """A loop that waits for itself, which takes the search for who can end a wait, in a 1.1 GB hprof"""
    _against_slurp(session, inputs.self_asking_loop(inputs.LETTERS, 200), 3)


def extract(session: Session) -> None:
    """heap.json from a 1 GB hprof"""
    incident, summary = inputs.deadlock(), session.scratch / "heap.json"
    ours = session.ours("extract", incident.heap, "-o", summary)
    session.proof(incident, summary)
    session.faster(ours, 2, HPROF_SLURP.name, session.peer(HPROF_SLURP, incident.heap))


def leak(session: Session) -> None:
    """A leak, in a 1 GB hprof"""
    _against_slurp(session, inputs.leak(), 2)


def jdk8(session: Session) -> None:
    """A 1 GB hprof from JDK 8, with few, large segments"""
    _against_slurp(session, inputs.jdk8(), 2)


def zgc(session: Session) -> None:
    """A 1 GB hprof from ZGC, not in address order"""
    _against_slurp(session, inputs.zgc(), 2)


def _against_gzip(session: Session, packed: Path, target: float) -> None:
    ours = session.proof(inputs.deadlock(), packed)
    session.faster(ours, target, "gzip -dc", session.baseline("gzip -dc", "gzip", "-dc", packed))


def gzip(session: Session) -> None:
    """The 1 GB hprof after gzip"""
    _against_gzip(session, inputs.deadlock_gzip(), 2)


def blocks(session: Session) -> None:
    """The 1 GB hprof from jcmd GC.heap_dump -gz"""
    _against_gzip(session, inputs.deadlock().folder / "blocks.hprof.gz", 4)


def huge(session: Session) -> None:
    """A 10 GB hprof against the 1 GB one, then with private memory capped at a quarter of its size"""
    incident = inputs.huge()
    size = incident.heap.stat().st_size
    ours = session.proof(incident)
    session.scales(ours, session.proof(inputs.deadlock()))
    session.memory(ours, 0.05, "the file", size)
    session.proof(incident, data_limit=size // 4)


def _against_tdscope(session: Session, ours: Measurement, dump: Path, target: float) -> None:
    session.faster(ours, target, TDSCOPE.name, session.peer(TDSCOPE, "locks", dump))


def reference(session: Session) -> None:
    """The reference incident from jstack.txt and heap.json; the peer reads only jstack.txt"""
    incident = inputs.reference()
    _against_tdscope(session, session.proof(incident, _summary(session, incident)), incident.threads, 6)


def log(session: Session) -> None:
    """A 50 MB log of 80 thread dumps"""
    incident = inputs.watched()
    dumps = incident.folder / "dumps.log"
    ours = session.ours("analyze", "--format=json", dumps)
    report = json.loads(ours.output)
    session.require(dishonesty(report, incident.truth))
    session.require([] if len(report["dumps"]) == inputs.LOG_DUMPS else [f"read {len(report['dumps'])} dumps"])
    _against_tdscope(session, ours, dumps, 5)
    session.faster(ours, 1, "wc -w", session.baseline("wc -w", "wc", "-w", dumps))
    session.memory(ours, 2, "the file", dumps.stat().st_size)


def virtual(session: Session) -> None:
    """100,000 virtual threads against 10,000"""
    session.scales(session.proof(inputs.virtual_threads(100_000)), session.proof(inputs.virtual_threads(10_000)))


def pools(session: Session) -> None:
    """10,000 platform threads on 1,000 pools against 1,000 on 100"""
    session.scales(session.proof(inputs.platform_threads(10_000)), session.proof(inputs.platform_threads(1000)))


def waiters(session: Session) -> None:
    """10,000 threads that each wait on a future of their own, against 1,000"""
    large, tenth = (session.proof(inputs.self_asking_loop(100, callers)) for callers in (10_000, 1000))
    session.scales(large, tenth)


def batch(session: Session) -> None:
    """1,000 thread dumps of 400 threads"""
    fleet = inputs.fleet()
    ours = session.ours("batch", "--format=json", fleet)
    found = len(json.loads(ours.output)["incidents"])
    session.require([] if found == inputs.BATCH_DUMPS else [f"found {found} incidents"])
    session.faster(ours, 1, "wc -w", session.baseline("wc -w", "wc", "-w", *sorted(fleet.glob("*/jstack.txt"))))


def capture(session: Session) -> None:
    """capture of one dump from the reference incident's running JVM, with its analysis"""
    scenario = inputs.reference_scenario()
    with running(scenario) as jvm, contextlib.chdir(session.scratch):
        pid = str(jvm.child.process.pid)
        ours = session.ours("capture", pid, "--dumps=1")
        _mentions(session, ours, "JedisPool")
        session.faster(ours, 3, "jstack -l", session.baseline("jstack -l", jdk_bin(scenario.jdk) / "jstack", "-l", pid))


def heap(session: Session) -> None:
    """heap histogram, inspect and referrers on a 1 GB hprof"""
    incident = inputs.deadlock()
    slurp = session.peer(HPROF_SLURP, incident.heap)
    questions: list[tuple[str, list[str], str]] = [
        ("histogram", [], f"{CATALOG}$Product"),
        ("inspect", [CATALOG], "bySku"),
        ("referrers", [_parking_address(incident)], "notEmpty"),
    ]
    for command, subject, answer in questions:
        ours = session.ours("heap", command, incident.heap, *subject)
        _mentions(session, ours, answer)
        session.faster(ours, 3, HPROF_SLURP.name, slurp)


def _full_heap(session: Session, shape: str, owner: str) -> None:
    dump = inputs.out_of_memory(shape).heap
    analyzer = session.peer(HPROF_ANALYZER, dump, session.scratch / "report.json")
    for command in (("heap", "retained"), ("analyze",)):
        ours = session.ours(*command, dump)
        _mentions(session, ours, owner)
        session.faster(ours, 20, HPROF_ANALYZER.name, analyzer)
        session.memory(ours, 0.35, "the file", dump.stat().st_size)
        session.same_answer(session.ours(*command, dump, data_limit=900 * MEGABYTE), ours)
    session.require([] if ours.output.startswith(b"Memory") else ["the verdict is not memory"])


def retained(session: Session) -> None:
    """heap retained and the verdict on two full heaps of 1.2 GB, then with private memory capped at 900 MB"""
    _full_heap(session, "archive", "byNumber")
    _full_heap(session, "depot", "Depot")


def spill(session: Session) -> None:
    """What keeps memory in a 10 GB hprof against the 1 GB one, then with private memory capped at 15% of its size"""
    dump = inputs.huge().heap
    # These heaps have room, so a verdict would not look. `--by owner` makes the same search.
    for command in (("heap", "retained"), ("heap", "retained", "--by", "owner")):
        ours = session.ours(*command, dump)
        _mentions(session, ours, "Catalog")
        session.scales(ours, session.ours(*command, inputs.deadlock().heap))
        session.same_answer(session.ours(*command, dump, data_limit=dump.stat().st_size * 15 // 100), ours)


def shapes(session: Session) -> None:
    """A linked list of 20 million nodes, an array of 50 million references and 100,000 class loaders"""
    for shape, count in (("list", 20_000_000), ("array", 50_000_000), ("loaders", 100_000)):
        dump = inputs.hoard(shape, count).heap
        session.ours("analyze", dump)
        _mentions(session, session.ours("heap", "retained", dump), "Hoard")


def commands(session: Session) -> None:
    """Every other command and format, which have no target"""
    session.ours("--version")
    session.ours("mat-queries")
    for incident in (inputs.reference(), inputs.platform_threads(10_000)):
        print(f" {incident.folder.name}")
        for report_format in ("text", "json", "markdown", "html", "dot"):
            session.ours("analyze", f"--format={report_format}", incident.threads, incident.heap)
        session.ours("analyze", incident.threads)
        session.ours("analyze", incident.heap)
        session.ours("extract", incident.heap, "-o", session.scratch / "heap.json")
        for report_format in ("text", "json", "folded"):
            session.ours("threads", f"--format={report_format}", incident.threads)
    for incident in (inputs.reference(), inputs.deadlock()):
        print(f" {incident.folder.name}")
        session.ours("heap", "histogram", incident.heap, incident.heap)
        session.ours("heap", "path", incident.heap, _parking_address(incident))
        for way in ("loader", "thread", "owner"):
            session.ours("heap", "retained", "--by", way, incident.heap)
        session.ours("heap", "waste", incident.heap)
    print(" fleet")
    for report_format in ("text", "markdown", "html", "junit"):
        session.ours("batch", f"--format={report_format}", inputs.fleet(), "-o", session.scratch / report_format)


ROWS: dict[str, Callable[[Session], None]] = {
    row.__name__: row
    for row in (
        *(proof, wakers, extract, leak, jdk8, zgc, gzip, blocks, huge),
        *(reference, log, virtual, pools, waiters, batch, capture),
        *(heap, retained, spill, shapes, commands),
    )
}
