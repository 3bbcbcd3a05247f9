"""Finds the programs that the lab runs, and installs the missing ones."""

import fcntl
import functools
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from harness.scenario import LabError

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dumpsleuth"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run(*command: str | Path, cwd: Path | None = None, env: Mapping[str, str] | None = None) -> bytes:
    """Returns the command's standard output. A failure carries the end of what it printed."""
    done = subprocess.run(command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode != 0:
        printed = (done.stdout + done.stderr).decode(errors="replace")
        raise LabError(f"{Path(command[0]).name} exited with {done.returncode}:\n{printed[-3000:]}")
    return done.stdout


@contextmanager
def filling(folder: Path) -> Iterator[bool]:
    """Yields whether a cache folder is still to be made. Other runs wait, and a failure is not kept."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    finished = folder / ".finished"
    with open(folder.parent / f".{folder.name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if finished.exists():
            yield False
            return
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        yield True
        finished.touch()


def install_debian(package: str) -> None:
    if not shutil.which("apt-get"):
        raise LabError(f"install {package} first: there is no apt-get here to do it")
    say(f"Installing {package} with apt-get")
    as_root = [] if os.geteuid() == 0 else ["sudo"]
    apt = [*as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
    run(*apt, "update")
    run(*apt, "install", "--yes", "--no-install-recommends", package)


def debian_program(program: str, package: str) -> Path:
    if not shutil.which(program):
        install_debian(package)
    return Path(shutil.which(program) or program)


def conda_program(program: str, package: str) -> Path:
    """A program from a conda-forge package, such as "openjdk=21", kept in the cache."""
    prefix = CACHE / package.replace("=", "-")
    if not (prefix / "bin" / program).exists():
        if not shutil.which("micromamba"):
            raise LabError(
                f"{package} comes from conda-forge, which needs micromamba on PATH: see "
                "https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
            )
        say(f"Installing {package} from conda-forge into {prefix}")
        run("micromamba", "create", "--yes", "--prefix", prefix, "--override-channels", "-c", "conda-forge", package)
    return prefix / "bin" / program


@functools.cache
def jdk_bin(version: int) -> Path:
    """The bin folder of an installed JDK of this version, or else of conda-forge's."""
    homes = sorted(Path("/usr/lib/jvm").glob("*"))
    if "JAVA_HOME" in os.environ:
        homes.insert(0, Path(os.environ["JAVA_HOME"]))
    for home in homes:
        release = home / "release"
        is_jdk = (home / "bin/javac").exists() and release.exists()
        if is_jdk and re.search(rf'^JAVA_VERSION="(1\.)?{version}\b', release.read_text(), re.MULTILINE):
            return home / "bin"
    return conda_program("javac", f"openjdk={version}").parent
