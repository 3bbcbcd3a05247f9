"""Hangs that need no library: locks, class initialisation, executors and carriers."""

from typing import Any

from harness.scenario import Scenario

TWO_CARRIERS = ["-Djdk.virtualThreadScheduler.parallelism=2"]


def office(name: str, main: str, settings: dict[str, str] | None = None, **options: Any) -> Scenario:
    return Scenario(f"jdk-{name}", "jdk", f"com.example.office.{main}", settings=settings or {}, **options)


SCENARIOS = [
    office("monitor-cycle", "MonitorCycle", jdk=25),
    office("monitor-cycle-8", "MonitorCycle", jdk=8, gc="Parallel"),
    office("nested-wait", "NestedWait"),
    office("lock-cycle", "LockCycle", jdk=21),
    office("lock-cycle-plain", "LockCycle", jdk=11, list_locks=False),
    office("read-write-cycle", "ReadWriteCycle"),
    office("read-write-cycle-25", "ReadWriteCycle", jdk=25),
    office("read-upgrade", "ReadUpgrade", jdk=8),
    office("dead-owner", "DeadOwner", jdk=21),
    office("dead-owner-8", "DeadOwner", jdk=8),
    office("contention", "Contention", second_dump=True),
    office("semaphore-cycle", "Semaphores", {"cycle": "true"}),
    office("semaphore-exhausted", "Semaphores", jdk=11),
    office("class-init", "ClassInitCycle", jdk=21),
    # JDK 8 does not print which class a thread waits for.
    office("class-init-8", "ClassInitCycle", {"unprovable": "true"}, jdk=8),
    office("join-cycle", "JoinCycle"),
    office("executor-future", "ExecutorStarvation", {"wait": "future"}, jdk=8),
    office("executor-then-apply", "ExecutorStarvation", {"wait": "then-apply"}),
    office("executor-all-of", "ExecutorStarvation", {"wait": "all-of"}, jdk=25),
    office("two-executors", "ExecutorStarvation", {"wait": "other-executor"}, jdk=21),
    office("latch-starvation", "LatchStarvation", jdk=11),
    office("home-made-pool", "HomeMadePool"),
    office("stalled-workers", "StalledWorkers", jdk=21),
    office("virtual-monitors", "VirtualMonitors", jdk=25, virtual_threads=True),
    office("pinned-carriers", "PinnedCarriers", jdk=21, jvm_options=TWO_CARRIERS, virtual_threads=True),
    office("idle", "IdleWorkers", jdk=25),
    office("idle-8", "IdleWorkers", jdk=8, gc="Parallel"),
]
