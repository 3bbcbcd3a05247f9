"""`extract`, and the manual's account of heap.json."""

import re
import unittest

from harness import ROOT, EndToEnd, needs

INCIDENT = ROOT / "testdata/incidents/orders-deadlock"


class Extract(EndToEnd):
    def manual_example(self):
        manual = (ROOT / "docs/heap-json.md").read_text(encoding="utf-8")
        return self.write("by-hand.json", re.search(r"```json\n(.*?)```", manual, re.DOTALL).group(1))

    def test_the_manuals_example_proves_a_deadlock(self):
        report = self.report("analyze", self.manual_example())
        self.assertEqual((report["verdict"], report["certainty"]), ("deadlock", "proven"))
        self.assertEqual([thread["name"] for thread in report["deadlocked"]], ["worker-1"])

    @needs("jsonschema")
    def test_summaries_follow_the_schema(self):
        self.output("extract", INCIDENT / "heap.hprof.gz", "-o", "heap.json", status=0)
        self.assert_valid("heap", "heap.json", self.manual_example())

    def test_a_thread_dump_alone_leaves_no_file(self):
        self.assert_refused("heap", "extract", INCIDENT / "jstack.txt.gz", "-o", "heap.json")
        self.assertEqual(list(self.folder.iterdir()), [])


if __name__ == "__main__":
    unittest.main()
