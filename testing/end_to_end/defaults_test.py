"""Under default settings no secret gets out, no evidence is lost, and no run passes that could not see."""

import gzip
import json
import os
import shutil
import unittest
from xml.etree import ElementTree

from harness import BINARY, REFERENCE, ROOT, EndToEnd, jstack, needs

HPROF = ROOT / "testdata/incidents/orders-deadlock/heap.hprof.gz"
CUT = jstack(hung=False).split('"VM Thread"')[0] + '"worker" #9 prio=5 os_prio=0 tid=0x00007f0000000900 nid=0x9 runn'
FORMS = {"analyze": ["text", "json", "markdown", "html", "dot"], "threads": ["text", "json", "folded"],
         "batch": ["text", "json", "markdown", "html", "junit"]}


def heap_json(time_ms, hung, name="worker-1", key=None):
    """A thread that has the only connection of a pool and, if hung, waits for a second."""
    part = {"idleObjects": "idle", "allObjects": "all"}
    objects = {
        "worker": {"fields": {"name": {"text": name}, "tid": 7, "eetop": 4096,
                              "parkBlocker": "condition" if hung else None}},
        "pool": {"fields": {"maxTotal": 1, "maxWaitMillis": -1, **part}},
        "idle": {"fields": {"count": 0, "notEmpty": "condition"}},
        "all": {"fields": {"baseCount": 1}},
        "connection": {"fields": {"dataSource": "pool"}},
    }
    if key:
        objects["pool"] = {"fields": {"poolMap": "map", "maxTotalPerKey": 1, "blockWhenExhausted": 1}}
        objects["map"] = {"fields": {"table": "table"}}
        objects["table"] = {"elements": ["node"], "all_references": True}
        objects["node"] = {"fields": {"key": {"text": key}, "val": "part", "next": None}}
        objects["part"] = {"fields": part}
    return json.dumps({"format": "dumpsleuth-heap", "version": 1, "time_ms": time_ms, "objects": objects,
                       "threads": [{"object": "worker", "locals": [[-1, "connection"]]}]})


class Secrets(EndToEnd):
    def test_no_output_has_the_personal_data_in_a_threads_name(self):
        self.write("dump.txt", jstack(name="GET /a?session=s3ss10n&card=4111111111111111&to=ann@example.com exec"))
        for command, forms in FORMS.items():
            for form in forms:
                text = self.output(command, "dump.txt", "--format", form, status=0 if command == "threads" else 1)
                self.assertNotRegex(text, "s3ss10n|41111111|example", (command, form))
        self.assertIn("GET /a?session=***&card=***&to=*** exec-0", self.output("analyze", "dump.txt", "--verbose"))

    def test_a_summary_has_the_stem_of_a_name_and_a_report_the_dumps_name(self):
        self.write("whole.json", heap_json(1, True, name="worker-1 for Ann Smith"))
        self.assertNotIn("Smith", self.output("extract", "whole.json", status=0))
        self.output("extract", "whole.json", "-o", "heap.json", status=0)
        self.assertEqual(self.report("analyze", "heap.json")["deadlocked"][0]["name"], "worker-1")
        self.write("dump.txt", jstack(hung=False, idle=0).replace('"VM Thread"', (
            '"worker-1 for Ann Smith" #7 prio=5 os_prio=0 tid=0x1000 nid=0x7 waiting on condition [0x1]\n'
            "   java.lang.Thread.State: WAITING (parking)\n\n"
            '"VM Thread"')))
        self.assertEqual(self.report("analyze", "dump.txt", "heap.json")["deadlocked"][0]["name"],
                         "worker-1 for Ann Smith")

    def test_a_pools_key_is_shown_only_if_it_is_an_endpoint(self):
        for key, endpoint in (("acme:hunter2", r"key \d+"), ("ftp://acme:hunter2@files:21/a", "ftp://files:21")):
            self.write("keyed.json", heap_json(1, False, key=key))
            self.assertNotRegex(self.output("extract", "keyed.json", status=0), "acme|hunter2")
            pools = self.report("analyze", "keyed.json", "--fail-on", "never", status=0)["pools"]
            self.assertRegex(pools[0]["endpoint"], f"^{endpoint}$")


class Overwriting(EndToEnd):
    def setUp(self):
        super().setUp()
        self.write("dump.txt", jstack())

    def assert_kept(self, name, *arguments):
        before = (self.folder / name).read_bytes()
        self.assert_refused("will not write over", *arguments, name)
        self.assertEqual((self.folder / name).read_bytes(), before)

    def test_no_command_replaces_a_dump(self):
        self.write("first.txt", jstack(2))
        for arguments in (["analyze", "dump.txt", "-o"], ["threads", "dump.txt", "-o"], ["extract", HPROF, "-o"],
                          ["batch", "dump.txt", "-o"], ["batch", ".", "-o"], ["batch", "dump.txt", "--write-baseline"],
                          ["heap", "histogram", HPROF, "-o"], ["mat-queries", "-o"]):
            self.assert_kept("first.txt", *arguments)

    def test_no_kind_of_evidence_is_replaced(self):
        (self.folder / "wide.txt").write_text(jstack(), encoding="utf-16")
        (self.folder / "heap.hprof").write_bytes(b"JAVA PROFILE 1.0.2\0cut")
        (self.folder / "core").write_bytes(b"\x7fELF\0\0")
        self.write("app.log", "started\n" * 2000 + jstack())
        self.write("cut.txt", CUT)
        self.write("heap.json", heap_json(1, True))
        shutil.copy(REFERENCE[0], self.folder / "packed.gz")
        shutil.copy(ROOT / "testdata/mat/oql-pools.csv", self.folder / "pools.csv")
        os.symlink("app.log", self.folder / "link")
        for name in ("wide.txt", "heap.hprof", "core", "app.log", "cut.txt", "heap.json", "packed.gz", "pools.csv",
                     "link"):
            self.assert_kept(name, "analyze", "dump.txt", "-o")

    def test_a_dump_in_the_place_of_a_page_is_kept(self):
        self.output("batch", "dump.txt", "--format", "html", "-o", "index.html")
        page = next((self.folder / "index-reports").iterdir())
        page.write_text(jstack(2))
        self.assert_refused("will not write over", "batch", "dump.txt", "--format", "html", "-o", "index.html")
        self.assertEqual(page.read_text(), jstack(2))

    def test_every_result_can_be_replaced(self):
        runs = [[command, *REFERENCE, "--format", form] for command, forms in FORMS.items() for form in forms]
        runs = [[word for word in run if run[0] != "threads" or word != REFERENCE[1]] for run in runs]
        for run in [*runs, ["mat-queries"], ["heap", "histogram", HPROF]]:
            self.output(*run, "-o", "result", status=1 if run[0] in ("analyze", "batch") else 0)
        self.output("analyze", "dump.txt", "-o", "result")
        for _ in range(2):
            self.output("extract", REFERENCE[1], "-o", "result", status=0)


class Blindness(EndToEnd):
    def setUp(self):
        super().setUp()
        self.write("dumps/well/jstack.txt", jstack(2, hung=False))

    def errors(self, *arguments, status=2):
        incidents = self.report("batch", *arguments, status=status)["incidents"]
        return [one["files"][0] for one in incidents if one["error"]]

    def test_a_cut_dump_is_reported_and_does_not_pass(self):
        self.write("dumps/cut/jstack.txt", CUT)
        self.assertIn("cut short", self.report("analyze", "dumps/cut/jstack.txt", status=2)["incomplete"])
        self.output("analyze", "dumps/cut/jstack.txt", "--fail-on", "never", status=0)
        self.assertEqual(self.errors("dumps"), ["dumps/cut/jstack.txt"])
        junit = self.output("batch", "dumps", "--format", "junit", "--fail-on", "never", status=0)
        self.assertEqual([case[0].tag for case in ElementTree.fromstring(junit).iter("testcase")],
                         ["error", "system-out"])

    def test_a_cut_dump_fails_by_its_finding_until_that_is_accepted(self):
        self.write("hung.txt", jstack().split('"VM Thread"')[0] + CUT.splitlines()[-1])
        self.output("analyze", "hung.txt", "--format", "json", "-o", "analysed.json")
        self.output("batch", "hung.txt", "--format", "json", "-o", "part.json", "--write-baseline", "known.json",
                    status=2)
        for source in ("hung.txt", "analysed.json", "part.json"):
            self.assertEqual(self.errors(source, status=1), [])
            self.assertEqual(self.errors(source, "--baseline", "known.json"), ["hung.txt"])

    def test_other_output_in_a_dump_is_no_loss(self):
        self.write("noisy.txt", jstack(hung=False, idle=3).replace('"Service Thread1', 'INFO ready\n"Service Thread1'))
        self.assertIsNone(self.report("analyze", "noisy.txt", status=0)["incomplete"])

    def test_a_cut_heap_is_summarised_and_does_not_pass(self):
        (self.folder / "heap.hprof").write_bytes(gzip.decompress(HPROF.read_bytes())[:1_000_000])
        self.output("extract", "heap.hprof", "-o", "heap.json", status=2)
        for heap in ("heap.hprof", "heap.json"):
            self.assertIn("not whole", self.report("analyze", heap, status=2)["incomplete"])

    def test_a_capture_or_a_part_that_failed_is_an_error(self):
        part = self.output("batch", "dumps", "--format", "json", status=0)
        failed = {"jstack.txt": "", "threads-2.txt": "4711:\n", "java_pid7.hprof": "", "part-1.json": "",
                  "threaddump.log": "4711: Unable to open socket file /proc/4711/root/tmp/.java_pid4711\n",
                  "stdout.log": "started\n" + jstack().split('"')[0], "part-2.json": part[:10], "part-3.json": part[:50]}
        for name, text in {**failed, ".gitkeep": "", "stderr.log": "", "threads.txt": "to do\n"}.items():
            self.write(f"dumps/other/{name}", text)
        self.assertEqual(self.errors("dumps"), sorted(f"dumps/other/{name}" for name in failed))

    def test_an_empty_dump_in_an_archive_does_not_pass(self):
        self.write("dumps/well/jstack-2.txt", "")
        shutil.make_archive(str(self.folder / "bundle"), "zip", self.folder, "dumps")
        self.assertIn("jstack-2.txt has no dump", self.report("analyze", "bundle.zip", status=2)["incomplete"])

    def test_an_archive_that_ends_early_does_not_pass(self):
        self.write("dumps/x.log", "started\n" * 10_000)
        self.write("dumps/z.txt", jstack())
        self.tool("tar", "--sort=name", "-cf", "bundle.tar", "dumps")
        os.truncate(self.folder / "bundle.tar", 40_000)
        self.output("analyze", "bundle.tar", status=2)
        self.output("batch", "bundle.tar", status=2)

    def test_linked_folders_are_read_once_or_listed(self):
        self.write("volume/jstack.txt", jstack())
        for name, target in {"mounted": "../volume", "again": "well", "up": "..", "gone": "nowhere"}.items():
            os.symlink(target, self.folder / "dumps" / name)
        batch = self.report("batch", "dumps")
        self.assertEqual([one["name"] for one in batch["incidents"]], ["dumps/mounted", "dumps/well"])
        self.assertEqual({one["file"] for one in batch["skipped"]}, {"dumps/up", "dumps/gone"})

    def test_a_report_of_another_jvm_with_the_same_path_counts(self):
        self.write("dumps/7/jstack.txt", jstack())
        self.output("batch", "dumps/7", "--format", "json", "-o", "job.json")
        for other in (jstack(3, hung=False), jstack(3, bug="Vault")):
            self.write("dumps/7/jstack.txt", other)
            self.assertEqual(len(self.report("batch", "dumps/7", "job.json")["incidents"]), 2)

    @needs("jsonschema")
    def test_schemas(self):
        self.write("dumps/cut.txt", CUT)
        self.output("batch", "dumps", "--format", "json", "-o", "batch.json", status=2)
        self.output("analyze", "dumps/cut.txt", "--format", "json", "-o", "report.json", status=2)
        self.assert_valid("batch", "batch.json")
        self.assert_valid("report", "report.json")


class OneJvm(EndToEnd):
    def test_each_run_in_a_log_is_an_incident(self):
        self.write("ci/stdout.txt", jstack(1) + jstack(2, bug="Vault") + jstack(2, bug="Vault") + jstack(3, hung=False))
        self.write("ci/later.txt", jstack(1))
        incidents = self.report("batch", "ci")["incidents"]
        self.assertEqual(sorted((len(one["files"]), one["verdict"]) for one in incidents),
                         [(1, "deadlock"), (1, "healthy"), (2, "deadlock")])
        self.tool(BINARY, "batch", "ci/stdout.txt", "--format", "html", "-o", "index.html", status=1)
        self.assertEqual(len(list((self.folder / "index-reports").iterdir())), 3)

    def test_a_heap_does_not_hide_another_runs_hang(self):
        self.write("stdout.txt", jstack(1) + jstack(2, hung=False, idle=2))
        fields = {"name": {"text": "Service Thread"}, "tid": 2, "eetop": 0x7f0002000200}
        self.write("heap.json", json.dumps({"format": "dumpsleuth-heap", "version": 1, "threads": [{"object": "t"}],
                                            "objects": {"t": {"fields": fields}}}))
        self.assertEqual(self.report("analyze", "stdout.txt", "heap.json")["verdict"], "deadlock")

    def test_heaps_of_one_jvm_are_one_incident(self):
        self.write("jvm/a.json", heap_json(1000, False))
        self.write("jvm/b.json", heap_json(2000, True))
        self.write("jvm/copy.json", heap_json(2000, True))
        batch = self.report("batch", "jvm")
        self.assertEqual([(one["files"], one["verdict"]) for one in batch["incidents"]],
                         [(["jvm/a.json", "jvm/b.json"], "deadlock")])
        self.assertEqual([one["file"] for one in batch["skipped"]], ["jvm/copy.json"])


class Length(EndToEnd):
    def test_a_long_cycle_and_a_long_series_make_short_reports(self):
        size = 500
        ring = "".join(
            f'"shard-{at}" #{at + 10} prio=5 os_prio=0 tid=0x7f{at:08x} nid=0x{at + 10:x} runnable [0x1]\n'
            "   java.lang.Thread.State: BLOCKED (on object monitor)\n\tat a.Shard.move(Shard.java:1)\n"
            f"\t- waiting to lock <0x7{(at + 1) % size:08x}> (a a.Shard)\n\t- locked <0x7{at:08x}> (a a.Shard)\n\n"
            for at in range(size))
        self.write("ring.txt", jstack(hung=False).replace('"VM Thread"', ring + '"VM Thread"'))
        self.write("series.txt", jstack() * 500)
        for dump in ("ring.txt", "series.txt"):
            for form in ("text", "markdown"):
                report = self.output("analyze", dump, "--format", form)
                self.assertLess(report.count("\n"), 250, (dump, form))
                self.assertRegex(report, r"And \d+ more")
        self.assertEqual(len(self.report("analyze", "ring.txt")["findings"][0]["culprits"]), size)


if __name__ == "__main__":
    unittest.main()
