#!/usr/bin/env python3
"""Times dumpsleuth beside its peers on dumps of real JVMs, and checks its answers.

Inputs and peers are made on first use and kept in ~/.cache/dumpsleuth: about 25 GB for every row,
of which the row "huge" is 11 GB. Exits 1 if an answer is wrong or a target is missed.
"""

import argparse
import signal
import sys
import tempfile
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parent.parent / "testdata/lab"))

from harness.scenario import LabError
from rows import ROWS
from session import Session


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="rows:\n" + "\n".join(f"  {name:11}{row.__doc__}" for name, row in ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", default=list(ROWS), metavar="ROW", help="the rows to run (default: all)")
    parser.add_argument("--binary", type=Path, required=True, help="the dumpsleuth to time")
    parser.add_argument("--runs", type=int, default=5, help="timed runs of each command; fewer if slow (default: 5)")
    arguments = parser.parse_args()
    if unknown := [row for row in arguments.rows if row not in ROWS]:
        parser.error(f"there is no row {unknown[0]}; see --help")
    if not arguments.binary.is_file():
        parser.error("--binary must name a built dumpsleuth")
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that servers are stopped
    print("Median wall-clock time with a warm page cache, and peak private memory sampled each millisecond")
    short = []
    with tempfile.TemporaryDirectory() as scratch:
        for name in arguments.rows:
            print(f"\n{name}: {ROWS[name].__doc__}", flush=True)
            session = Session(arguments.binary.resolve(), arguments.runs, Path(scratch))
            try:
                ROWS[name](session)
            except (LabError, OSError) as error:
                session.require([str(error)])
            if session.faults:
                short.append(name)
    print(f"\nFalling short: {', '.join(short)}" if short else "\nNo answer was wrong and no measured target missed.")
    return 1 if short else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
