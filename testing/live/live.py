"""What the tests against running JVMs share. They touch only processes that they start."""

import functools
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1] / "testdata/lab"))
from harness.tools import debian_program as debian_program, jdk_bin  # noqa: E402

BINARY = Path(os.environ.get("DUMPSLEUTH", HERE.parents[1] / "build/dumpsleuth")).resolve()
JDKS = [int(version) for version in os.environ.get("JDKS", "8 17 21 25").split()]
NOBODY = 65534
PATIENCE_SECONDS = 120

needs_root = unittest.skipUnless(os.geteuid() == 0, "needs root")


@functools.cache
def classes() -> "tempfile.TemporaryDirectory[str]":
    folder = tempfile.TemporaryDirectory()
    os.chmod(folder.name, 0o755)
    subprocess.run([jdk_bin(JDKS[0]) / "javac", "-J-XX:TieredStopAtLevel=1", "-nowarn", "-source", "8", "-target", "8",
                    "-d", folder.name, HERE / "Patient.java"], check=True, capture_output=True)
    return folder


def java(jdk: int, *arguments: str) -> list[str]:
    """The command line of a Patient. Arguments that start with a dash go to the JVM."""
    options = [word for word in arguments if word.startswith("-")]
    ailments = [word for word in arguments if word not in options]
    return [str(jdk_bin(jdk) / "java"), "-Xmx256m", "-cp", classes().name, *options, "Patient", *ailments]


def wait_for(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.01)


def is_running(pid: int) -> bool:
    with suppress(OSError):
        return "\nState:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    return False


def end(process: "subprocess.Popen[Any]") -> None:
    with process, suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    for left in (Path(f"/tmp/.java_pid{process.pid}"), *Path("/tmp").glob(f"hsperfdata_*/{process.pid}")):
        left.unlink(missing_ok=True)


class Live(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(dir="/var/tmp"))
        self.folder.chmod(0o777)
        self.addCleanup(shutil.rmtree, self.folder)

    def each_jdk(self, least: int = 8) -> Iterator[int]:
        """Starts afresh for each. A failure prints the JDK."""
        versions = [version for version in JDKS if version >= least]
        if not versions:
            self.skipTest(f"needs JDK {least}")
        for version in versions:
            print(f"[{version}]", end=" ", file=sys.stderr, flush=True)
            yield version
            self.doCleanups()
            self.setUp()

    def start(self, command: Sequence[object], **options: Any) -> "subprocess.Popen[str]":
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL} | options
        process = subprocess.Popen([str(word) for word in command], cwd=self.folder, start_new_session=True, text=True,
                                   errors="replace", **options)
        self.addCleanup(end, process)
        return process

    def patient(self, command: Sequence[object], **options: Any) -> "subprocess.Popen[str]":
        (self.folder / "ready").unlink(missing_ok=True)
        process = self.start(command, **options)
        wait_for(lambda: (self.folder / "ready").exists() or process.poll() is not None)
        if process.poll() is not None:
            self.fail(process.communicate())
        return process

    def finish(self, process: "subprocess.Popen[str]", status: int | Sequence[int]) -> tuple[str, str]:
        output, errors = process.communicate(timeout=PATIENCE_SECONDS)
        self.assertIn(process.returncode, [status] if isinstance(status, int) else status, output + errors)
        return output, errors

    def dumpsleuth(self, *arguments: object, status: int | Sequence[int], **options: Any) -> tuple[str, str]:
        return self.finish(self.start([BINARY, *arguments], **options), status)

    def files(self, folder: str = "out") -> list[str]:
        return sorted(path.name for path in (self.folder / folder).iterdir())

    def sample(self, number: int = 1) -> Any:
        return json.loads((self.folder / f"out/{number:02}-process.json").read_text())

    def sampled(self, name: str, number: int = 1) -> Any:
        """The sample of a thread, joined to the dump by its native id."""
        dump = (self.folder / f"out/{number:02}-threads.txt").read_text()
        [native_id] = re.findall(rf'(?m)^"{name}" .* nid=(\w+)', dump)
        [thread] = [thread for thread in self.sample(number)["threads"] if thread["native_id"] == int(native_id, 0)]
        return thread
