"""Runs dumpsleuth on each combination of a capture's files and compares its answers with the truth."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.captures import HEAP, TRUTH, thread_dumps
from harness.jvm import Json
from harness.scenario import LabError
from harness.truth import differences, dishonesty


@dataclass(frozen=True)
class Check:
    binary: Path
    capture: Path
    truth: Json

    def _run(self, *arguments: str | Path) -> bytes:
        done = subprocess.run([self.binary, *arguments], capture_output=True, check=False)
        if done.returncode not in (0, 1):
            raise LabError(f"exit status {done.returncode}: {done.stderr.decode(errors='replace').strip()}")
        self._refuse_secrets(done.stdout + done.stderr, f"the output of {arguments[0]}")
        return done.stdout

    def _refuse_secrets(self, output: bytes, where: str) -> None:
        if any(secret.encode() in output for secret in self.truth["secrets"]):
            raise LabError(f"a planted secret is in {where}")

    def _analyze(self, *files: Path) -> Json:
        report: Json = json.loads(self._run("analyze", "--format", "json", *files))
        return report

    def with_hprof(self) -> Iterator[str]:
        return differences(self._analyze(*thread_dumps(self.capture), self.capture / HEAP), self.truth)

    def with_summary(self) -> Iterator[str]:
        """Also renders every other report, since a secret may be in none."""
        with tempfile.TemporaryDirectory() as scratch:
            summary = Path(scratch, "heap.json")
            self._run("extract", self.capture / HEAP, "-o", summary)
            self._refuse_secrets(summary.read_bytes(), summary.name)
            files = [*thread_dumps(self.capture), summary]
            yield from differences(self._analyze(*files), self.truth)
            for report_format in ("text", "markdown", "html", "dot"):
                self._run("analyze", "--format", report_format, *files)

    def hprof_alone(self) -> Iterator[str]:
        # A heap does not say who owns a monitor, so only a hang among pools alone must be proved from it.
        compare = differences if self.truth["pools"] and not self.truth["locks"] else dishonesty
        return compare(self._analyze(self.capture / HEAP), self.truth)

    def threads_alone(self) -> Iterator[str]:
        return dishonesty(self._analyze(*thread_dumps(self.capture)), self.truth)

    def owner(self) -> Iterator[str]:
        summary = self.capture / "owner.heap.json"
        self._run("extract", self.capture / HEAP, "-o", summary)
        self._refuse_secrets(summary.read_bytes(), "heap.json")
        reports = [self._analyze(heap) for heap in (self.capture / HEAP, summary)]
        summary.unlink()
        for report in reports:
            if report["verdict"] != "memory" or self.truth["owner"] not in report["findings"][0]["title"]:
                yield f"says '{report['summary']}', should name {self.truth['owner']}"


def disagreements(binary: Path, capture: Path) -> list[str]:
    check = Check(binary, capture, json.loads((capture / TRUTH).read_text()))
    cases: dict[str, Callable[[], Iterator[str]]] = {
        "threads + hprof": check.with_hprof,
        "threads + heap.json": check.with_summary,
        "hprof alone": check.hprof_alone,
        "threads alone": check.threads_alone,
    }
    if "owner" in check.truth:
        cases = {"hprof, and heap.json": check.owner}
    found: list[str] = []
    for label, case in cases.items():
        try:
            found.extend(f"{label}: {difference}" for difference in case())
        except LabError as error:
            found.append(f"{label}: {error}")
    return found
