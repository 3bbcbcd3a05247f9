"""Load must raise no alarm, and a fault must be found where the service's journal has it."""

import json
import re
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from harness.captures import TRUTH
from harness.jvm import Json
from harness.scenario import LabError
from under_load.captures import FORMS, all_dumps, dumps, first_middle_last
from under_load.scenario import Fault, ServiceScenario

ACCEPTABLE_ALARM_RATE = 0.01


@dataclass(frozen=True)
class Answer:
    files: Sequence[Path]
    is_alarm: bool
    report: Json

    def __str__(self) -> str:
        files = f"{self.files[0].parent.name}/{self.files[0].name}"
        if len(self.files) > 1:
            files += f" to {self.files[-1].name} ({len(self.files)} dumps)"
        return f"{files}: {self.report['verdict']} ({self.report['certainty']}): {self.report['summary']}"


@dataclass
class AlarmRate:
    """Single dumps of healthy services are judged together, over all the scenarios of a run."""

    dumps: int = 0
    series: int = 0
    alarms: list[Answer] = field(default_factory=list)

    def is_acceptable(self) -> bool:
        return len(self.alarms) <= ACCEPTABLE_ALARM_RATE * self.dumps

    def __str__(self) -> str:
        count = f"{len(self.alarms)} of {self.dumps} single dumps of a healthy service exit 1"
        total = f"{count} ({ACCEPTABLE_ALARM_RATE:.0%} may); {self.series} series were checked"
        return "\n       ".join([total, *map(str, self.alarms)])


def _analyze(binary: Path, *files: Path) -> Answer:
    done = subprocess.run([binary, "analyze", "--format", "json", *files], capture_output=True, check=False)
    if done.returncode not in (0, 1):
        raise LabError(f"exit status {done.returncode}: {done.stderr.decode(errors='replace').strip()}")
    return Answer(files, done.returncode == 1, json.loads(done.stdout))


def _series_of(capture: Path) -> list[tuple[Path, ...]]:
    """For each form: all its dumps, three that are far apart, and each three in a row. Then every form together."""
    found = {tuple(all_dumps(capture))}
    for series in filter(None, (dumps(capture, form) for form in FORMS)):
        found |= {tuple(series), tuple(first_middle_last(series))}
        found |= {tuple(series[start : start + 3]) for start in range(0, len(series) - 2, 3)}
    return sorted(found)


def _false_alarms(binary: Path, capture: Path, rate: AlarmRate) -> Iterator[str]:
    singles = [_analyze(binary, file) for file in all_dumps(capture)]
    series = [_analyze(binary, *files) for files in _series_of(capture)]
    rate.dumps += len(singles)
    rate.series += len(series)
    rate.alarms += [answer for answer in singles if answer.is_alarm]
    yield from (f"false alarm: {answer}" for answer in series if answer.is_alarm)
    yield from (f"false proof: {a}" for a in singles if a.is_alarm and a.report["certainty"] == "proven")


def _misses(binary: Path, capture: Path, fault: Fault) -> Iterator[str]:
    files = all_dumps(capture)
    for single in (_analyze(binary, file) for file in files):
        verdict = single.report["verdict"]
        if verdict == "healthy":
            yield f"called healthy: {single}"
        elif single.report["certainty"] == "proven" and verdict not in fault.verdicts:
            yield f"false proof: {single}"

    series = _analyze(binary, *files)
    if not series.is_alarm or series.report["verdict"] not in fault.verdicts:
        yield f"should exit 1 with {' or '.join(fault.verdicts)}, and exits {int(series.is_alarm)}: {series}"
        return
    first = series.report["findings"][0]
    diagnosis = [series.report["summary"], *(first.get(key) for key in ("title", "summary", "cause", "evidence"))]
    if not re.search(fault.names, json.dumps(diagnosis)):
        yield f"does not name {fault.names}: {series}"
    culprits = {thread["name"] for thread in first["culprits"]}
    stuck = set(json.loads((capture / TRUTH).read_text())["stuck"])
    if fault.blames and not (culprits and culprits <= stuck):
        yield f"blames {sorted(culprits - stuck)[:3] or 'nobody'}, should blame {sorted(stuck)[:3]}: {series}"


def misjudgements(binary: Path, scenario: ServiceScenario, capture: Path, rate: AlarmRate) -> list[str]:
    if not dumps(capture, "jstack"):
        raise LabError(f"{capture} has no dumps")
    return list(_misses(binary, capture, scenario.fault) if scenario.fault else _false_alarms(binary, capture, rate))
