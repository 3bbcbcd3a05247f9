"""Measures one command: its wall-clock time and its peak private memory."""

import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.scenario import LabError

SAMPLE_SECONDS = 0.001
TIME_BUDGET_SECONDS = 20
# wc and gzip are quickest in the C locale, which makes them the harder baseline.
ENVIRONMENT = {**os.environ, "LC_ALL": "C"}


@dataclass(frozen=True)
class Measurement:
    seconds: float
    private_bytes: int
    output: bytes


def _private_bytes(pid: int) -> int:
    """Leaves out mapped files, whose pages the kernel can drop at any time."""
    status = Path(f"/proc/{pid}/status").read_text(errors="replace")
    return sum(int(kibibytes) * 1024 for kibibytes in re.findall(r"^Rss(?:Anon|Shmem):\s*(\d+)", status, re.MULTILINE))


def _watched_run(command: Sequence[str | Path], statuses: Collection[int], keep_output: bool) -> tuple[int, bytes]:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        target = output.fileno() if keep_output else subprocess.DEVNULL
        peak = 0
        with subprocess.Popen(command, stdout=target, stderr=errors, env=ENVIRONMENT) as process:
            while process.poll() is None:
                peak = max(peak, _private_bytes(process.pid))
                time.sleep(SAMPLE_SECONDS)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in statuses:
            raise LabError(f"exit status {process.returncode}: {errors.read().decode(errors='replace')[-300:].strip()}")
        return peak, output.read()


def measure(command: Sequence[str | Path], runs: int, statuses: Collection[int], keep_output: bool) -> Measurement:
    """A first run warms the page cache and samples memory. The time is the median of the runs after it."""
    peak, output = _watched_run(command, statuses, keep_output)
    times: list[float] = []
    while len(times) < runs and sum(times) < TIME_BUDGET_SECONDS:
        start = time.perf_counter()
        status = subprocess.call(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=ENVIRONMENT)
        times.append(time.perf_counter() - start)
        if status not in statuses:
            raise LabError(f"exit status {status} in a repeated run")
    return Measurement(statistics.median(times), peak, output)
