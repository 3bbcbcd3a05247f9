"""The verdict `memory`, on heaps that the lab's JVMs wrote as they ran out."""

import json
import unittest

from harness import ROOT, EndToEnd, needs

BACKLOG = ROOT / "testdata/heap/memory-backlog.hprof.xz"
LOADERS = ROOT / "testdata/heap/memory-class-loaders.hprof.xz"
SECRETS = json.loads((ROOT / "testdata/incidents/memory-backlog/truth.json").read_text())["secrets"]


class MemoryTest(EndToEnd):
    def test_the_heap_and_its_summary_name_the_applications_field(self):
        report = self.report("analyze", BACKLOG)
        self.assertRegex(report["summary"],
                         r"ran out .* MemoryLeak.PRINTERS \(through ThreadPoolExecutor.workQueue\) .* queued tasks")
        self.assertEqual(report["memory"]["blamed"]["member"], "PRINTERS")
        self.assertEqual(report["findings"][0]["culprits"], [])

        self.output("extract", BACKLOG, "-o", "heap.json", status=0)
        self.assertEqual(self.report("analyze", "heap.json")["findings"][0]["summary"], report["summary"])

    def test_class_loaders_in_every_format_without_secrets(self):
        self.output("extract", LOADERS, "-o", "heap.json", status=0)
        texts = [self.output("analyze", "-v", "--format", form, "heap.json") for form in ("text", "markdown", "dot", "html")]
        for text in texts:
            self.assertRegex(text, r"Metaspace.*MemoryLeak.PREVIEWS")
        self.assertIn("What fills the heap", texts[-1])
        for secret in SECRETS:
            self.assertNotIn(secret, (self.folder / "heap.json").read_text())

    def test_batch_clusters_by_owner(self):
        for host, incident in enumerate(("static-map", "static-map", "backlog")):
            (self.folder / f"dumps/{host}").mkdir(parents=True)
            summary = ROOT / f"testdata/incidents/memory-{incident}/heap.json.gz"
            (self.folder / f"dumps/{host}/heap.json.gz").write_bytes(summary.read_bytes())
        findings = [incident["findings"][0] for incident in self.report("batch", "dumps")["incidents"]]
        self.assertEqual(len({finding["fingerprint"] for finding in findings}), 2)

    @needs("jsonschema")
    def test_schemas(self):
        self.output("extract", LOADERS, "-o", "heap.json", status=0)
        self.output("analyze", "heap.json", "--format", "json", "-o", "report.json")
        self.assert_valid("heap", "heap.json")
        self.assert_valid("report", "report.json")


if __name__ == "__main__":
    unittest.main()
