"""Files that release 0.1.0 wrote. Users keep such files, so these are never written again and must always open whole."""

import gzip
import json
import unittest

from harness import ROOT, EndToEnd

STORED = ROOT / "testdata/stored"


def stored_json(path):
    return json.loads(gzip.decompress(path.read_bytes()))


def essentials(incident):
    findings = [(one["kind"], one["certainty"], one["title"], one["cause"]) for one in incident["findings"]]
    return sorted(incident["files"]), incident["verdict"], incident["certainty"], incident["summary"], findings


class Stored(EndToEnd):
    def test_heap_json_gives_its_proof(self):
        report = self.report("analyze", STORED / "heap.json.gz")
        self.assertEqual((report["verdict"], report["certainty"]), ("deadlock", "proven"))
        self.assertEqual((len(report["deadlocked"]), len(report["blocked"])), (8, 4))
        self.assertEqual([(pool["in_use"], pool["capacity"]) for pool in report["pools"]], [(8, 8)])
        self.assertEqual(report["heap"]["time_ms"], stored_json(STORED / "heap.json.gz")["time_ms"])
        self.assertIsNone(report["incomplete"])

    def test_reports_of_analyze_and_batch_merge_whole(self):
        parts = [stored_json(path) for path in (STORED / "reports").iterdir()]
        written = [incident for part in parts for incident in part.get("incidents", [part])]
        merged = self.report("batch", STORED / "reports")["incidents"]
        self.assertEqual(len(merged), 5)
        self.assertEqual(sorted(map(essentials, merged)), sorted(map(essentials, written)))

    def test_baseline_accepts_what_it_was_written_for(self):
        batch = self.report("batch", STORED / "reports", "--baseline", STORED / "known.json", status=0)
        self.assertEqual([cluster["in_baseline"] for cluster in batch["clusters"]], [True] * 5)
        self.assertEqual(batch["stale"], [])
        self.output("batch", STORED / "heap.json.gz", "--baseline", STORED / "known.json", status=0)


if __name__ == "__main__":
    unittest.main()
