import json
import re
import shutil
import unittest
from xml.etree import ElementTree

from harness import BINARY, EndToEnd, jstack, needs


class BatchTest(EndToEnd):
    def setUp(self):
        super().setUp()
        for run in (1, 2, 3):
            self.write(f"fleet/host{run}/threads.txt", jstack(run))
        self.write("fleet/host1/threads-2.txt", jstack(1))
        self.write("fleet/host1/app.log", "started\n")
        self.write("fleet/shared/other.txt", jstack(4, bug="Vault", name="<b>&"))
        self.write("fleet/shared/well.txt", jstack(5, hung=False))

    def add_unreadable(self):
        self.write("fleet/broken/heap.hprof", "JAVA PROFILE 1.0.2\0nonsense")

    def test_groups_by_folder_and_jvm_and_clusters_by_fingerprint(self):
        batch = self.report("batch", "fleet/")
        self.assertEqual([(one["name"], len(one["files"]), one["verdict"]) for one in batch["incidents"]],
                         [("fleet/host1", 2, "deadlock"), ("fleet/host2", 1, "deadlock"),
                          ("fleet/host3", 1, "deadlock"), ("fleet/shared/other.txt", 1, "deadlock"),
                          ("fleet/shared/well.txt", 1, "healthy")])
        self.assertEqual(batch["skipped"], [{"file": "fleet/host1/app.log", "reason": "not a dump"}])
        self.assertEqual([len(cluster["incidents"]) for cluster in batch["clusters"]], [3, 1])
        self.assertIn("3 of 5 incidents are this deadlock", self.output("batch", "fleet"))

    def test_crowded_folder_gives_the_same_for_any_number_of_jobs(self):
        for number in range(30):
            self.write(f"crowd/{number}.txt", jstack(1 + number % 20))
        one, many = (self.report("batch", "crowd", "--jobs", jobs) for jobs in (1, 7))
        self.assertEqual(one, many)
        self.assertEqual(sorted(len(incident["files"]) for incident in one["incidents"]), [1] * 10 + [2] * 10)

    def test_archive_is_a_folder(self):
        shutil.make_archive(str(self.folder / "bundle"), "gztar", self.folder, "fleet")
        self.assertEqual(self.output("batch", "bundle.tar.gz").replace("bundle.tar.gz/", ""),
                         self.output("batch", "fleet"))

    def test_unreadable_incident_does_not_stop_the_rest(self):
        self.add_unreadable()
        incidents = self.report("batch", "fleet")["incidents"]
        self.assertIn("fleet/broken/heap.hprof", incidents[0]["error"])
        self.assertEqual(len(incidents), 6)
        self.output("batch", "fleet/broken", "fleet/shared/well.txt", status=2)
        self.output("batch", "fleet", "--fail-on", "never", status=0)

    def test_no_incident(self):
        self.assert_refused("no incident found among 1 file", "batch", "fleet/host1/app.log")
        self.assert_refused("nowhere: cannot be opened", "batch", "fleet", "nowhere")

    def test_baseline(self):
        self.output("batch", "fleet/host1", "--write-baseline", "known.json", status=0)
        self.output("batch", "fleet/host2", "--baseline", "known.json", status=0)
        batch = self.report("batch", "fleet", "--baseline", "known.json")
        self.assertEqual([cluster["in_baseline"] for cluster in batch["clusters"]], [False, True])
        stale = self.report("batch", "fleet/shared", "--baseline", "known.json")["stale"]
        self.assertEqual([entry["fingerprint"] for entry in stale], [batch["clusters"][1]["fingerprint"]])
        self.assert_refused("will not write over", "batch", "fleet", "--baseline", "known.json", "-o", "known.json")

        self.write("newer.json", '{"schema": 2, "baseline": []}')
        self.assert_refused("newer.json: is not a usable baseline: it has schema 2",
                            "batch", ".", "--baseline", "newer.json")

    def test_junit(self):
        self.add_unreadable()
        suite = ElementTree.fromstring(self.output("batch", "fleet", "--format", "junit")).find("testsuite")
        self.assertEqual([suite.get(key) for key in ("tests", "failures", "errors")], ["6", "4", "1"])
        self.assertEqual([case[0].tag for case in suite], ["error", *["failure"] * 4, "system-out"])
        self.assertEqual(len({case.get("name") for case in suite}), 6)

    def test_html_index_links_each_report_and_is_no_input_next_time(self):
        index = self.folder / "fleet/index.html"
        self.output("batch", "fleet", "--format", "html", "-o", index)
        first = index.read_text()
        links = set(re.findall(r'href="(.*?)"', first))
        self.assertEqual(len(links), 5)
        for link in links:
            self.assertIn("Input files", (index.parent / link).read_text())
        self.output("batch", "fleet", "--format", "html", "-o", index)
        self.assertEqual(index.read_text(), first)

    def test_markdown_fits_a_step_summary(self):
        batch = self.report("batch", "fleet/host1")
        batch["incidents"] = [{**batch["incidents"][0], "files": ["long" * 500]}] * 600
        self.write("big.json", json.dumps(batch))
        summary = self.output("batch", "big.json", "--format", "markdown")
        self.assertIn("600 of 600 incidents are this deadlock", summary)
        self.assertLess(len(summary), 1 << 20)

    def test_merges_reports_of_analyze(self):
        self.output("analyze", "fleet/host2/threads.txt", "--format", "json", "-o", "host2.json")
        direct = self.report("batch", "fleet/host2", "fleet/host3")
        self.assertEqual(self.report("batch", "host2.json", "fleet/host3"), direct)
        self.assertEqual(self.report("batch", "host2.json", "fleet/host2", "fleet/host3"), direct)

    @needs("parallel")
    def test_merge_of_gnu_parallel_runs_equals_one_run(self):
        self.add_unreadable()
        (self.folder / "parts").mkdir()
        folders = sorted(f"fleet/{path.name}" for path in (self.folder / "fleet").iterdir())
        self.tool("parallel", "--quote", BINARY, "batch", "{}", "--format", "json", "-o", "parts/{#}.json", ":::",
                  *folders, status=len(folders))  # It exits with the number of jobs that did not exit with 0.
        for form in ("json", "text", "junit"):
            self.assertEqual(*(self.output("batch", path, "--format", form) for path in ("parts", "fleet")))

    @needs("jsonschema")
    def test_schemas(self):
        self.add_unreadable()
        self.output("batch", "fleet", "--format", "json", "-o", "batch.json", "--write-baseline", "known.json",
                    status=2)
        self.assert_valid("batch", "batch.json")
        self.assert_valid("baseline", "known.json")


if __name__ == "__main__":
    unittest.main()
