"""Takes a series of dumps of a service under load. The truth comes from its journal and its clients."""

import gzip
import json
import shutil
import time
from pathlib import Path

from harness.captures import TRUTH, replace
from harness.jvm import Json, Jvm, launched
from harness.scenario import LAB, LabError
from harness.tools import debian_program, run
from under_load import journal
from under_load.load import Load, request
from under_load.scenario import Fault, ServiceScenario

FIXTURES = LAB.parent / "service"
FORMS = ("jstack", "actuator", "threads")
SETTLING_SECONDS = 4
SLOWEST_HEALTHY_SECONDS = 10


def dumps(capture: Path, form: str) -> list[Path]:
    return sorted(capture.glob(f"{form}-*.gz"))


def all_dumps(capture: Path) -> list[Path]:
    return [file for form in FORMS for file in dumps(capture, form)]


def first_middle_last(series: list[Path]) -> list[Path]:
    return sorted({series[0], series[len(series) // 2], series[-1]})


def _attach(jvm: Jvm, *command: str) -> bytes:
    """Sends what jstack or jcmd would. They start a JVM each time, which costs more CPU than the whole load."""
    return run(debian_program("jattach", "jattach"), str(jvm.child.process.pid), *command)


def _take_series(jvm: Jvm, staged: Path, count: int, interval: float, actuator: bool) -> None:
    def keep(name: str, dump: bytes) -> None:
        (staged / f"{name}.gz").write_bytes(gzip.compress(dump, mtime=0))

    due = time.monotonic()
    for number in range(1, count + 1):
        time.sleep(max(0, due - time.monotonic()))
        keep(f"jstack-{number:02}.txt", _attach(jvm, "threaddump", "-l"))
        due = time.monotonic() + interval
        if jvm.scenario.virtual_threads:
            _attach(jvm, "jcmd", "Thread.dump_to_file -overwrite -format=json threads.json")
            keep(f"threads-{number:02}.json", (jvm.folder / "threads.json").read_bytes())
        if actuator and number % 5 == 0:
            keep(f"actuator-{number:02}.json", request(jvm, "/actuator/threaddump"))


def _healthy(jvm: Jvm, scenario: ServiceScenario, load: Load, staged: Path) -> Json:
    start = time.time()
    time.sleep(SETTLING_SECONDS)
    _take_series(jvm, staged, count=25, interval=1.5, actuator=scenario.actuator)
    load.drain(SLOWEST_HEALTHY_SECONDS)
    slowest = max(load.answers, default=0)
    overdue = time.time() - SLOWEST_HEALTHY_SECONDS
    stuck = [entry for work in ("request", "partner") for entry in journal.unfinished(jvm.folder, work, overdue)]
    if load.failures or stuck or slowest > SLOWEST_HEALTHY_SECONDS:
        raise LabError(f"the service was not healthy: slowest answer {slowest:.1f} s, {load.failures[:3]}, {stuck[:3]}")
    return {"seconds": round(time.time() - start), "answered": len(load.answers), "slowest_seconds": round(slowest, 2)}


def _faulty(jvm: Jvm, fault: Fault, load: Load, staged: Path) -> Json:
    def stuck_since(moment: float) -> list[journal.Entry]:
        return journal.unfinished(jvm.folder, fault.work, moment)

    if fault.trigger:
        fault.trigger(jvm)
    load.add(fault.clients)
    jvm.child.wait_until(lambda: len(stuck_since(time.time() - 1)) >= fault.count, "the fault to set in")
    time.sleep(SETTLING_SECONDS)
    start, answered = time.time(), len(load.answers)
    _take_series(jvm, staged, count=4, interval=11, actuator=False)
    stuck = stuck_since(start)
    if len(stuck) < fault.count:
        raise LabError(f"the fault ended during the capture: {len(stuck)} of {fault.count} are still in {fault.work}")
    return {
        "seconds": round(time.time() - start),
        "answered": len(load.answers) - answered,
        "stuck": sorted({entry.thread for entry in stuck}),
    }


def take(scenario: ServiceScenario, capture: Path) -> None:
    with launched(scenario, scenario.main) as jvm:
        staged = jvm.folder / "capture"
        staged.mkdir()
        load = Load(jvm)
        try:
            jvm.child.wait_until(lambda: any(e.ended for e in journal.entries(jvm.folder, "start")), "the service")
            for clients in scenario.clients:
                request(jvm, clients.path)  # the first call of a path loads classes and opens connections
            load.add(scenario.clients)
            fault = scenario.fault
            truth = _faulty(jvm, fault, load, staged) if fault else _healthy(jvm, scenario, load, staged)
        finally:
            load.stop()
            jvm.child.process.kill()  # a graceful shutdown would wait for the stuck requests
        (staged / TRUTH).write_text(json.dumps(truth, indent=1) + "\n")
        replace(capture, staged)


def write_fixture(scenario: ServiceScenario, capture: Path) -> None:
    """Keeps a fault's whole series, and three dumps of a healthy one."""
    series = all_dumps(capture) if scenario.fault else first_middle_last(dumps(capture, "jstack"))
    kept = {file.name: file.read_bytes() for file in (*series, capture / TRUTH)}
    fixture = FIXTURES / capture.name
    shutil.rmtree(fixture, ignore_errors=True)
    fixture.mkdir(parents=True)
    for name, contents in kept.items():
        (fixture / name).write_bytes(contents)
