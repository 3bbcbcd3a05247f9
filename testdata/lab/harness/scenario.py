"""What a scenario is: a Java program, its libraries, its JVM and its servers."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

LAB = Path(__file__).resolve().parent.parent

# Starts a server in a scratch folder and yields the settings that tell the program where it is.
Server = Callable[[Path], AbstractContextManager[Mapping[str, str]]]


class LabError(Exception):
    """Something the lab needs is missing or did not work."""


@dataclass(frozen=True)
class Scenario:
    name: str
    module: str  # a Maven module of the lab
    main: str
    jdk: Literal[8, 11, 17, 21, 25] = 17
    gc: Literal["G1", "Parallel", "Serial", "Z", "Shenandoah"] = "G1"
    versions: Mapping[str, str] = field(default_factory=dict)  # {"x": "1"} sets x.version in the pom
    settings: Mapping[str, str] = field(default_factory=dict)  # read with Lab.setting
    servers: Sequence[Server] = ()
    jvm_options: Sequence[str] = ()
    list_locks: bool = True  # jstack -l
    live_heap: bool = False  # jmap -dump:live, which moves objects after the thread dump
    virtual_threads: bool = False  # adds threads.json, the only thread dump that lists them
    second_dump: bool = False  # adds jstack-2.txt, taken after the heap
