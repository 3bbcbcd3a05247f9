"""Replays dumps of a Spring Boot service under load, healthy and with faults, through the lab's own check."""

import shutil
import subprocess
import sys
import unittest

from harness import BINARY, ROOT, EndToEnd

FIXTURES = ROOT / "testdata/service"


class Service(EndToEnd):
    def recheck(self, folder, *scenarios, status):
        lab = [sys.executable, "-B", ROOT / "testdata/lab/lab.py", "--binary", BINARY]
        done = subprocess.run([*lab, "--recheck", folder, *scenarios], capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout

    def test_load_raises_no_alarm_and_each_fault_is_found(self):
        names = sorted(fixture.name for fixture in FIXTURES.iterdir())
        output = self.recheck(FIXTURES, *names, status=0)
        self.assertIn(f"{len(names)} of {len(names)} scenarios agree", output)
        self.assertRegex(output, r"\n0 of \d+ single dumps")

    def test_the_check_fails_when_the_dumps_are_swapped(self):
        healthy, faulty = "service-healthy-webflux", "service-frozen-redis"
        shutil.copytree(FIXTURES / healthy, self.folder / faulty)
        shutil.copytree(FIXTURES / faulty, self.folder / healthy)
        output = self.recheck(self.folder, healthy, faulty, status=1)
        self.assertIn("false alarm", output)
        self.assertIn("should exit 1 with stall", output)


if __name__ == "__main__":
    unittest.main()
