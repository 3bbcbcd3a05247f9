"""Whole application servers: the reference deadlock, and the leak whose stacks look the same."""

from harness.redis import redis, redis_cluster
from harness.scenario import Scenario

SESSION_LEAK = "com.example.sessions.SessionLeak"
QUICK_START = ["-XX:TieredStopAtLevel=1"]

SCENARIOS = [
    Scenario("reference", "dubbo", "com.example.booking.Reference", jdk=8, gc="Parallel", servers=[redis_cluster(12)]),
    Scenario("spring-boot-leak", "spring-boot", SESSION_LEAK, jdk=21, servers=[redis], jvm_options=QUICK_START),
    Scenario(
        "spring-boot-leak-2",
        "spring-boot",
        SESSION_LEAK,
        jdk=11,
        versions={"spring-boot": "2.7.18"},
        servers=[redis],
        jvm_options=QUICK_START,
    ),
]
