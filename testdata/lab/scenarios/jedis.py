"""Jedis, from 2.9 to the newest."""

from harness.redis import redis
from harness.scenario import Scenario

SCENARIOS = [
    Scenario("jedis-nested-borrow", "jedis", "com.example.shop.NestedBorrow", servers=[redis]),
    Scenario(
        "jedis-nested-borrow-2.9",
        "jedis",
        "com.example.shop.NestedBorrow",
        jdk=8,
        gc="Parallel",
        versions={"jedis": "2.9.0"},
        servers=[redis],
    ),
]
