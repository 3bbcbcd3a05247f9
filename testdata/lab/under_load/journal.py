"""Reads what lab.Journal wrote."""

from dataclasses import dataclass
from pathlib import Path


@dataclass
class Entry:
    work: str
    thread: str
    began: float
    ended: float | None = None


def entries(folder: Path, work: str) -> list[Entry]:
    journal = folder / "journal.tsv"
    whole_lines = journal.read_text().split("\n")[:-1] if journal.exists() else []
    found: dict[str, Entry] = {}
    for number, millis, what, thread in (line.split("\t") for line in whole_lines):
        if number in found:
            found[number].ended = int(millis) / 1000
        elif what == work:
            found[number] = Entry(work, thread, int(millis) / 1000)
    return list(found.values())


def unfinished(folder: Path, work: str, begun_before: float) -> list[Entry]:
    return [entry for entry in entries(folder, work) if entry.ended is None and entry.began < begun_before]
