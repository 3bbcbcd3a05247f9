"""Runs a scenario until it has reached its state, and takes dumps of it."""

import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness import build
from harness.processes import Child, started
from harness.scenario import LabError, Scenario
from harness.tools import jdk_bin, run

Json = dict[str, Any]


@dataclass(frozen=True)
class Jvm:
    scenario: Scenario
    child: Child
    folder: Path
    settings: Mapping[str, str]  # the scenario's own, and where its servers are

    def _tool(self, name: str, *before_pid: str, after_pid: tuple[str, ...] = ()) -> bytes:
        tool = jdk_bin(self.scenario.jdk) / name
        return run(tool, *before_pid, str(self.child.process.pid), *after_pid, cwd=self.folder, env={})

    def jstack(self) -> bytes:
        return self._tool("jstack", *(["-l"] if self.scenario.list_locks else []))

    def jcmd(self, *command: str) -> bytes:
        return self._tool("jcmd", after_pid=command)

    def json_thread_dump(self) -> Path:
        self.jcmd("Thread.dump_to_file", "-overwrite", "-format=json", "threads.json")
        return self.folder / "threads.json"

    def heap_dump(self) -> Path:
        """Takes a heap dump, unless the JVM has written its own on running out of memory."""
        heap = self.folder / "heap.hprof"
        if not heap.exists():
            self._tool("jmap", f"-dump:{'live,' if self.scenario.live_heap else ''}format=b,file={heap}")
        return heap

    def finish(self) -> Json:
        """Ends the program and returns its truth, which must not have changed while dumps were taken."""
        self.child.process.communicate(timeout=60)
        before, after = (json.loads((self.folder / name).read_text()) for name in ("truth.json", "truth-after.json"))
        if before != after:
            changed = ", ".join(key for key in before if before[key] != after[key])
            raise LabError(f"the program moved on during the capture: its {changed} changed")
        jars = sorted(jar.stem for jar in (self.folder / "lib").glob("*.jar"))
        return {**before, "gc": self.scenario.gc, "libraries": jars}


@contextmanager
def launched(scenario: Scenario, *main: str) -> Iterator[Jvm]:
    """Starts the servers, and then a JVM with this main class and its arguments."""
    with ExitStack() as stack:

        def scratch() -> Path:
            return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lab-")))

        # A heap dump keeps the class path and the working directory, so both are neutral.
        folder = scratch()
        shutil.copytree(build.libraries(scenario), folder / "lib")
        shutil.copytree(build.classes(scenario), folder / "classes")
        settings = dict(scenario.settings)
        for server in scenario.servers:
            settings.update(stack.enter_context(server(scratch())))
        command = [
            str(jdk_bin(scenario.jdk) / "java"),
            *("-Xmx256m", f"-XX:+Use{scenario.gc}GC", f"-Duser.home={folder}", f"-Djava.io.tmpdir={folder}"),
            *scenario.jvm_options,
            *(f"-Dlab.{name}={value}" for name, value in settings.items()),
            *("-cp", "classes:lib/*", *main),
        ]
        yield Jvm(scenario, stack.enter_context(started(command, folder)), folder, settings)


@contextmanager
def running(scenario: Scenario) -> Iterator[Jvm]:
    with launched(scenario, "lab.Launcher", scenario.main) as jvm:
        jvm.child.wait_until((jvm.folder / "truth.json").exists, f"{scenario.name} to publish its truth")
        yield jvm
