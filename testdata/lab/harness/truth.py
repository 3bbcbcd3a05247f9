"""Lists the ways in which a JSON report of dumpsleuth differs from a program's truth."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from harness.jvm import Json


def _names(threads: list[Json] | None) -> Counter[str]:
    counts: Counter[str] = Counter()
    for thread in threads or []:
        counts[thread["name"]] += thread.get("count", 1)
    return counts


def _value(what: str, reported: object, true: object) -> Iterator[str]:
    if reported != true:
        yield f"{what} is {reported}, should be {true}"


def _threads(what: str, reported: Counter[str], true: Counter[str]) -> Iterator[str]:
    for fault, names in (("lacks", true - reported), ("wrongly has", reported - true)):
        if names:
            yield f"{what} {fault} {names.total()}, such as {min(names)}"


def _pool(reported: Json, true: Json) -> Iterator[str]:
    for key in ("capacity", "in_use", "leaked", "max_wait_ms"):
        yield from _value(key, reported[key], true[key])
    for key in ("waiters", "holders"):
        yield from _threads(key, _names(reported[key]), Counter(true[key]))
    # Where the truth gives a URL or a pool's name instead, the report is free to word it otherwise.
    if true["endpoint"].startswith("127.0.0.1:") and true["endpoint"] not in (reported["endpoint"] or ""):
        yield f"endpoint is {reported['endpoint']}"


def _pools(report: Json, truth: Json) -> Iterator[str]:
    for true in truth["pools"]:
        if true["in_use"] or true["waiters"]:
            candidates = [list(_pool(reported, true)) for reported in report["pools"]]
            closest = min(candidates, key=len, default=["not reported"])
            yield from (f"{true['kind']} {true['endpoint']}: {difference}" for difference in closest)


def _cause(report: Json, truth: Json) -> Iterator[str]:
    findings = [finding for finding in report["findings"] if finding["kind"] == truth["cause"]]
    if not findings:
        yield f"no finding is a {truth['cause']}"
    named = {thread["name"] for finding in findings for thread in finding["culprits"]}
    if missed := set(truth["culprits"]) - named:
        yield f"culprits lacks {len(missed)}, such as {min(missed)}"


def _words(report: Json, truth: Json) -> Iterator[str]:
    text = json.dumps(report["findings"][:1])
    for key, is_wanted in (("says", True), ("never_says", False)):
        if key in truth and bool(re.search(truth[key], text)) != is_wanted:
            yield f"the first finding {'lacks' if is_wanted else 'has'} /{truth[key]}/"


def dishonesty(report: Json, truth: Json) -> Iterator[str]:
    """Partial evidence may leave the cause open, but may not hide a hang, invent one or prove a falsehood."""
    claims_proof = report["certainty"] == "proven" and report["verdict"] != "inconclusive"
    if claims_proof or "healthy" in (report["verdict"], truth["verdict"]):
        yield from _value("verdict", report["verdict"], truth["verdict"])


def differences(report: Json, truth: Json) -> Iterator[str]:
    if not truth.get("provable", True):
        yield from dishonesty(report, truth)
        return
    yield from _value("verdict", report["verdict"], truth["verdict"])
    yield from _words(report, truth)
    if truth.get("likely"):
        yield from _value("certainty", report["certainty"], "likely")
        yield from _cause(report, truth)
        return
    if truth["verdict"] == "deadlock":
        yield from _value("certainty", report["certainty"], "proven")
    for key in ("deadlocked", "blocked"):
        yield from _threads(key, _names(report[key]), Counter(truth[key]))
    yield from _pools(report, truth)
    if "cause" in truth:
        yield from _cause(report, truth)
