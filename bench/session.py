"""Runs dumpsleuth and its baselines, prints each figure, and counts what falls short."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from harness.scenario import LabError
from harness.truth import differences
from inputs import Incident
from measure import Measurement, measure
from peers import Command, Peer

MEGABYTE = 1_000_000
POOLS_COMPARED = 20  # matching pools to the truth is quadratic, and one input has a thousand


def _short(path: Path) -> str:
    """An hprof goes by its input's name, since every one is called heap.hprof."""
    return f"{path.parent.name}.hprof" if path.name == "heap.hprof" else path.name


@dataclass
class Session:
    binary: Path
    runs: int
    scratch: Path
    faults: list[str] = field(default_factory=list)

    def _timed(self, label: str, command: Command, statuses: tuple[int, ...], keep_output: bool) -> Measurement:
        result = measure(command, self.runs, statuses, keep_output)
        print(f"  {label:66}{result.seconds:9.3f} s{result.private_bytes / MEGABYTE:9.1f} MB", flush=True)
        return result

    def ours(self, *arguments: str | Path, data_limit: int | None = None) -> Measurement:
        words = (_short(word) if isinstance(word, Path) else word for word in arguments)
        limit = ["prlimit", f"--data={data_limit}"] if data_limit else []
        label = " ".join(words) + (" (capped)" if data_limit else "")
        return self._timed(label, [*limit, self.binary, *arguments], (0, 1), keep_output=True)

    def proof(self, incident: Incident, heap: Path | None = None, data_limit: int | None = None) -> Measurement:
        """Times the whole analysis, and checks its answer against the program's own record."""
        result = self.ours("analyze", "--format=json", incident.threads, heap or incident.heap, data_limit=data_limit)
        truth = incident.truth
        self.require(differences(json.loads(result.output), {**truth, "pools": truth["pools"][:POOLS_COMPARED]}))
        return result

    def baseline(self, label: str, *command: str | Path) -> Measurement:
        return self._timed(label, list(command), (0,), keep_output=False)

    def peer(self, peer: Peer, *arguments: str | Path) -> Measurement | None:
        try:
            return self.baseline(f"{peer.name} {peer.version}", *peer.command(), *arguments)
        except LabError as error:
            reason = " ".join(str(error).replace("\x1b[0m", "").split())
            print(f"  {peer.name} {peer.version} is left out, since it would not install or run: {reason[:300]}")
            return None

    def require(self, wrongs: Iterable[str]) -> None:
        for wrong in wrongs:
            self.faults.append(wrong)
            print(f"  WRONG: {wrong}")

    def same_answer(self, capped: Measurement, free: Measurement) -> None:
        self.require([] if capped.output == free.output else ["the cap on memory changed the answer"])

    def _target(self, met: bool, text: str) -> None:
        print(f"  {'met' if met else 'MISSED'}: {text}")
        if not met:
            self.faults.append(text)

    def faster(self, ours: Measurement, target: float, than: str, other: Measurement | None) -> None:
        if other:
            ratio = other.seconds / ours.seconds
            self._target(ratio >= target, f"{ratio:.1f}x the speed of {than} (target {target:g}x)")

    def scales(self, large: Measurement, tenth: Measurement) -> None:
        ratio = large.seconds / tenth.seconds
        self._target(ratio <= 12, f"{ratio:.1f}x the time for ten times the input (at most 12x)")

    def memory(self, ours: Measurement, share: float, of: str, size: int) -> None:
        ratio = ours.private_bytes / size
        self._target(ratio <= share, f"private memory is {ratio:.1%} of {of} (at most {share:.0%})")
