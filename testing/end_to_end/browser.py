"""Headless Chromium, kept off the network."""

import os
import subprocess
import tempfile
from pathlib import Path


def chromium(page: Path, *options: str) -> str:
    """Loads the page with these options, and returns what Chromium prints."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                   "--disable-background-networking", "--disable-component-update", "--disable-sync",
                   f"--user-data-dir={profile}", *options, page.resolve().as_uri()]
        if os.geteuid() == 0:
            command.append("--no-sandbox")  # It does not start as root otherwise.
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8", timeout=120).stdout
