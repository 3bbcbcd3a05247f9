"""Jedis, from 2.9 to the newest."""

from typing import Any

from harness.redis import redis, redis_cluster, redis_sentinel, redis_shards
from harness.scenario import Scenario

V2, V3, V4, V5, V6, V7, V8 = "2.9.0", "3.10.0", "4.4.8", "5.2.0", "6.2.0", "7.5.3", "8.0.2"
YES = "true"
LONG_MILLIS = "600000"
# Compiled frames drop their dead locals, as in any JVM that has been under load.
COMPILED = ["-Xcomp", "-XX:CompileCommand=quiet"] + [
    f"-XX:CompileCommand=compileonly,{classes}::*"
    for classes in ("com.example.*", "org.apache.commons.pool2.*", "redis.clients.jedis.*Pool", "java.util.concurrent.*")
]


def shop(name: str, main: str, version: str, settings: dict[str, str] | None = None, **options: Any) -> Scenario:
    options.setdefault("servers", [redis_shards(3) if main == "PoolCycle" else redis])
    main = f"com.example.shop.{main}"
    return Scenario(f"jedis-{name}", "jedis", main, versions={"jedis": version}, settings=settings or {}, **options)


SCENARIOS = [
    shop("nested-borrow", "NestedBorrow", V8),
    shop("nested-borrow-2.9", "NestedBorrow", V2, jdk=8, gc="Parallel"),
    shop("sentinel-3", "NestedBorrow", V3, jdk=11, servers=[redis_sentinel]),
    shop("sentinel", "NestedBorrow", V8, servers=[redis_sentinel]),
    shop("cycle-list", "PoolCycle", "3.3.0", jdk=11),
    shop("cycle-array", "PoolCycle", V4, {"basket": "array"}, gc="Serial"),
    shop("cycle-linked", "PoolCycle", V5, {"basket": "linked"}, jdk=21),
    shop("cycle-thread-local", "PoolCycle", V6, {"basket": "thread-local"}, jdk=25),
    shop("cycle-map-by-thread", "PoolCycle", V2, {"basket": "map-by-thread"}, jdk=8),
    shop("cycle-registry", "PoolCycle", V4, {"registry": YES}),
    shop("cycle-sleeper", "PoolCycle", V3, {"sleeper": YES}, jdk=8, gc="Parallel"),
    shop("cycle-timed", "PoolCycle", V5, {"max.wait": LONG_MILLIS}),
    shop("cycle-zgc", "PoolCycle", V7, jdk=21, gc="Z"),
    shop("cycle-shenandoah", "PoolCycle", V6, gc="Shenandoah"),
    shop("cycle-live-heap", "PoolCycle", V2, jdk=8, gc="Parallel", live_heap=True),
    shop("cycle-compact-headers", "PoolCycle", V8, jdk=25, jvm_options=["-XX:+UseCompactObjectHeaders"]),
    shop("cycle-compiled", "PoolCycle", V4, jdk=21, jvm_options=COMPILED),
    shop("virtual-25", "PoolCycle", V8, {"virtual": YES}, jdk=25, virtual_threads=True),
    # A JDK 21 heap has no locals for unmounted virtual threads, but it does have their thread-locals.
    shop("virtual-21", "PoolCycle", V5, {"virtual": YES, "unprovable": YES}, jdk=21, virtual_threads=True),
    shop("virtual-21-bound", "PoolCycle", V5, {"virtual": YES, "basket": "thread-local"}, jdk=21, virtual_threads=True),
    shop("native-pipeline-4", "NativePipeline", V4, jdk=11, servers=[redis_cluster(3)]),
    shop("native-pipeline", "NativePipeline", V8, jdk=25, servers=[redis_cluster(3)]),
    shop("pooled", "WithJedisPooled", V6),
    shop("redis-client", "WithRedisClient", V8, jdk=21),
    shop("leak", "Leak", V7, jdk=25),
    shop("leak-static-registry", "Leak", V2, {"registry": "static"}, jdk=8, gc="Parallel"),
    shop("leak-singleton-registry", "Leak", V5, {"registry": "singleton"}),
    shop("leak-injected-registry", "Leak", V4, {"registry": "injected"}, jdk=21),
    shop("leak-beside-subscriber", "Leak", V5, {"registry": "static", "subscribers": "1"}),
    shop("queued-tasks", "QueuedTasks", V4),
    shop("blpop", "SlowHolders", V6, {"blpop": YES}, jdk=21),
    shop("blpop-2.9", "SlowHolders", V2, {"blpop": YES}, jdk=8),
    shop("timed-read", "SlowHolders", V4, {"read.timeout": LONG_MILLIS}),
    shop("stuck-read", "SlowHolders", V8, {"read.timeout": "0"}, jdk=25, second_dump=True),
    shop("stuck-read-3", "SlowHolders", V3, {"read.timeout": "0"}, jdk=8, second_dump=True),
    shop("and-lock", "PoolAndLock", V5),
    shop("and-monitor", "PoolAndLock", V3, {"monitor": YES}, jdk=11),
    shop("and-executor", "PoolAndExecutor", V6, jdk=21),
    shop("and-stream", "ParallelStream", V5, jdk=21),
    shop("and-stream-8", "ParallelStream", V3, jdk=8),
    shop("and-executor-compiled", "PoolAndExecutor", V6, jvm_options=COMPILED),
    shop("healthy", "Healthy", V8, jdk=21),
    shop("healthy-2.9", "Healthy", V2, jdk=8, gc="Parallel"),
]
