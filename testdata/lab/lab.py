#!/usr/bin/env python3
"""Reproduces hangs in real JVMs, captures them, and checks dumpsleuth against what each program recorded."""

import argparse
import fnmatch
import signal
import sys
import tempfile
from functools import partial
from pathlib import Path

from harness import captures
from harness.check import disagreements
from harness.scenario import LabError, Scenario
from scenarios import all_scenarios
from under_load import captures as service_captures
from under_load.check import AlarmRate, misjudgements
from under_load.scenario import ServiceScenario


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], metavar="SCENARIO", help="names or globs (default: all)")
    parser.add_argument("--binary", type=Path, help="the dumpsleuth to check")
    parser.add_argument("--list", action="store_true", help="list the scenarios and stop")
    folder = parser.add_mutually_exclusive_group()
    folder.add_argument("--out", type=Path, metavar="DIR", help="keep each capture as DIR/SCENARIO")
    folder.add_argument("--recheck", type=Path, metavar="DIR", help="use the captures kept in DIR; runs no Java")
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--capture-only", action="store_true", help="do not run dumpsleuth (needs --out)")
    action.add_argument("--update-fixtures", action="store_true", help="write what agrees to testdata")
    arguments = parser.parse_args()
    if arguments.capture_only and not arguments.out:
        parser.error("--capture-only needs --out")
    if not (arguments.list or arguments.capture_only or (arguments.binary and arguments.binary.is_file())):
        parser.error("--binary must name a built dumpsleuth")
    arguments.scenarios = []
    for pattern in arguments.patterns:
        matches = [scenario for scenario in all_scenarios() if fnmatch.fnmatchcase(scenario.name, pattern)]
        if not matches:
            parser.error(f"no scenario matches {pattern}; see --list")
        arguments.scenarios += [scenario for scenario in matches if scenario not in arguments.scenarios]
    return arguments


def describe(scenario: Scenario) -> str:
    versions = ", ".join(f"{library} {version}" for library, version in scenario.versions.items())
    return f"{scenario.name:42} JDK {scenario.jdk:<3} {scenario.gc:11} {versions}".rstrip()


def faults_of(scenario: Scenario, capture: Path, arguments: argparse.Namespace, rate: AlarmRate) -> list[str]:
    try:
        if not arguments.recheck:
            if isinstance(scenario, ServiceScenario):
                service_captures.take(scenario, capture)
            else:
                captures.take(scenario, capture)
        if arguments.capture_only:
            return []
        binary = arguments.binary.resolve()
        if isinstance(scenario, ServiceScenario):
            faults = misjudgements(binary, scenario, capture, rate)
            write_fixture = partial(service_captures.write_fixture, scenario)
        else:
            faults = disagreements(binary, capture)
            write_fixture = partial(captures.write_fixture, binary)
        if arguments.update_fixtures and not faults:
            write_fixture(capture)
        return faults
    except (LabError, OSError) as error:
        return [str(error)]


def main() -> int:
    arguments = parse_arguments()
    if arguments.list:
        print("\n".join(map(describe, arguments.scenarios)))
        return 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that servers are stopped
    passed = 0
    rate = AlarmRate()
    with tempfile.TemporaryDirectory() as scratch:
        folder: Path = arguments.recheck or arguments.out or Path(scratch)
        for scenario in arguments.scenarios:
            faults = faults_of(scenario, folder / scenario.name, arguments, rate)
            print(f"{'FAIL' if faults else 'ok':5}{describe(scenario)}", *faults, sep="\n       ", flush=True)
            passed += not faults
    print(f"{passed} of {len(arguments.scenarios)} scenarios {'captured' if arguments.capture_only else 'agree'}")
    if rate.dumps:
        print(rate)
    return 0 if passed == len(arguments.scenarios) and rate.is_acceptable() else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
