"""What the end-to-end tests share: the program, a scratch folder, and small thread dumps."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any, Callable

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("DUMPSLEUTH", ROOT / "build/dumpsleuth")).resolve()
REFERENCE = [ROOT / "testdata/incidents/reference" / name for name in ("jstack.txt.gz", "heap.json.gz")]


def needs(tool: str) -> Callable[[Any], Any]:
    return unittest.skipUnless(shutil.which(tool), f"{tool} is not installed")


def jstack(run: int = 1, bug: str = "Ledger", name: str = "teller", hung: bool = True, idle: int = 1) -> str:
    """Two threads that lock in opposite orders. Each `run` is another JVM, with its own addresses, ids and lines."""

    def header(title: str, number: int, state: str) -> str:
        return (f'"{title}" #{number} prio=5 os_prio=0 tid=0x00007f{run:04x}{number:04x}00 nid=0x{number:x} '
                f"runnable [0x00007f0000001000]\n   java.lang.Thread.State: {state}\n")

    text = "2026-03-01 03:00:00\nFull thread dump OpenJDK 64-Bit Server VM (17.0.15+6 mixed mode):\n\n"
    for side in (0, 1) if hung else ():
        text += header(f"{name}-{side}", 1000 + 2 * run + side, "BLOCKED (on object monitor)")
        text += (f"\tat com.bank.{bug}.transfer({bug}.java:{run + 10})\n"
                 f"\t- waiting to lock <0x00000007{run:04x}00{side}0> (a com.bank.{bug})\n"
                 f"\t- locked <0x00000007{run:04x}00{1 - side}0> (a com.bank.{bug})\n"
                 "\tat java.lang.Thread.run(Thread.java:840)\n\n")
    for number in range(idle):
        text += header(f"Service Thread{number or ''}", 2 + number, "RUNNABLE") + "\n"
    text += '"VM Thread" os_prio=0 tid=0x00007f0000000100 nid=0x1 runnable\n\n'
    return text + "JNI global refs: 9, weak refs: 0\n\n"


class EndToEnd(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def write(self, name: str, text: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def tool(self, *command: object, status: int = 0, **options: Any) -> "subprocess.CompletedProcess[str]":
        """Runs a command in the scratch folder and checks its exit status."""
        options.setdefault("stdout", subprocess.PIPE)
        done = subprocess.run([str(word) for word in command], cwd=self.folder, stderr=subprocess.PIPE,
                              encoding="utf-8", timeout=120, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def output(self, *arguments: object, status: int = 1) -> str:
        return self.tool(BINARY, *arguments, status=status).stdout

    def report(self, *arguments: object, status: int = 1) -> Any:
        return json.loads(self.output(*arguments, "--format", "json", status=status))

    def assert_refused(self, message: str, *arguments: object, **options: Any) -> None:
        error = self.tool(BINARY, *arguments, status=2, **options).stderr
        self.assertIn(message, error)
        self.assertEqual(error.count("\n"), 1, error)

    def assert_valid(self, schema: str, *files: object) -> None:
        self.tool("jsonschema", *(f"--instance={file}" for file in files), ROOT / f"schemas/{schema}.schema.json")
