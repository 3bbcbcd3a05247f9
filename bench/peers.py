"""The tools that dumpsleuth is timed against, installed from their registries on first use."""

import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.scenario import LabError
from harness.tools import CACHE, filling, run, say

Command = list[str | Path]


@dataclass(frozen=True)
class Peer:
    name: str
    version: str
    install: Callable[["Peer", Path], object]

    def command(self) -> Command:
        folder = CACHE / "peers" / f"{self.name}-{self.version}"
        with filling(folder) as missing:
            if missing:
                say(f"Installing {self.name} {self.version} into {folder}")
                self.install(self, folder)
        return [folder / "bin" / self.name]


def _from_crates(peer: Peer, folder: Path) -> None:
    if not shutil.which("cargo"):
        raise LabError("it needs a recent cargo: see https://rustup.rs")
    run("cargo", "install", "--locked", "--root", folder, f"{peer.name}@{peer.version}")


def _from_pypi(peer: Peer, folder: Path) -> None:
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", f"{peer.name}=={peer.version}")


HPROF_SLURP = Peer("hprof-slurp", "0.10.0", _from_crates)
HPROF_ANALYZER = Peer("hprof-analyzer", "0.3.2", _from_crates)
TDSCOPE = Peer("tdscope", "0.1.0", _from_pypi)
