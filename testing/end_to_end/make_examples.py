"""Rewrites docs/example.md and docs/example.png from the reference incident. Needs a build and Chromium."""

import subprocess
import tempfile
from pathlib import Path

from browser import chromium
from harness import BINARY, REFERENCE, ROOT


def write_report(form: str, path: Path) -> None:
    names = [file.name for file in REFERENCE]
    subprocess.run([BINARY, "analyze", *names, "--format", form, "--fail-on", "never", "-o", path],
                   cwd=REFERENCE[0].parent, check=True)


def main() -> None:
    write_report("markdown", ROOT / "docs/example.md")
    with tempfile.TemporaryDirectory() as scratch:
        page = Path(scratch, "report.html")
        write_report("html", page)
        chromium(page, "--hide-scrollbars", "--window-size=1280,860", f"--screenshot={ROOT / 'docs/example.png'}")


if __name__ == "__main__":
    main()
