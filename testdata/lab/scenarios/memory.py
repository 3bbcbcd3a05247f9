"""Ways to run out of memory. The JVM writes its own heap dump at the error."""

from typing import Any

from harness.scenario import Scenario

DUMP_WHEN_FULL = ["-Xmx32m", "-XX:+HeapDumpOnOutOfMemoryError", "-XX:HeapDumpPath=heap.hprof"]


def shortage(fault: str, *more_options: str, **options: Any) -> Scenario:
    return Scenario(f"memory-{fault}", "jdk", "com.example.office.MemoryLeak", settings={"fault": fault},
                    jvm_options=[*DUMP_WHEN_FULL, *more_options], **options)


SCENARIOS = [
    shortage("static-map"),
    shortage("thread-locals", jdk=8, gc="Parallel"),
    shortage("backlog", gc="Serial"),
    shortage("one-request", jdk=25),
    shortage("huge-array", jdk=25, gc="Z"),
    shortage("finalizer", jdk=8, gc="Serial"),
    shortage("direct", "-XX:MaxDirectMemorySize=16m", jdk=21),
    shortage("class-loaders", "-XX:MaxMetaspaceSize=12m"),
]
