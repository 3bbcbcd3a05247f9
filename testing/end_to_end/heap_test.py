"""The heap commands on the dump of a real JVM, beside what Eclipse MAT 1.16 exported from the same dump."""

import collections
import csv
import gzip
import lzma
import unittest

from harness import ROOT, EndToEnd, jstack, needs

HEAP = ROOT / "testdata/heap/cluster-deadlock.hprof.gz"
LOCK = "<0x00000000fff720c8>"
THREAD = "DubboServerHandler-10.0.0.1:20880-thread-74"


def mat_rows(name):
    with lzma.open(ROOT / f"testdata/heap/mat-{name}.csv.xz", "rt") as file:
        return [(row[0], int(row[1]), int(row[2])) for row in list(csv.reader(file))[1:]]


class HeapTest(EndToEnd):
    def text(self, *arguments):
        return self.output("heap", *arguments, status=0)

    def json(self, *arguments):
        return self.report("heap", *arguments, status=0)

    def test_agreement_with_mat(self):
        """docs/heap-commands.md explains the differences."""
        retention = self.json("retained", HEAP, "--limit", 0)

        theirs = collections.defaultdict(lambda: (0, 0))
        for name, instances, size in mat_rows("histogram"):
            if instances:
                theirs[name] = (theirs[name][0] + instances, theirs[name][1] + size)
        del theirs["java.lang.ClassLoader"]
        self.assertEqual({row["name"]: (row["instances"], row["shallow_bytes"]) for row in retention["classes"]}, theirs)

        ours = {row["object"]["address"]: (row["shallow_bytes"], row["retained"]["bytes"])
                for row in retention["retainers"]}
        theirs = {name.split(" @ ")[1].split()[0]: (shallow, retained)
                  for name, shallow, retained in mat_rows("dominator-tree")}
        del theirs["0x0"]
        protection_domain = sum(ours.pop(address)[1] for address in ("0xffd185b0", "0xffd185d8", "0xffd185f8"))
        shallow, retained = ours["0xffd09548"]
        ours["0xffd09548"] = (shallow, retained + protection_domain)
        self.assertEqual(ours, theirs)

    def test_following_a_proof(self):
        self.assertRegex(self.text("referrers", HEAP, LOCK), r"<- notEmpty of \S+LinkedBlockingDeque @ 0x")
        self.assertIn("parkBlocker -> ", self.text("path", HEAP, LOCK))
        self.assertIn("maxWaitMillis = -1\n", self.text("inspect", HEAP, "GenericObjectPool"))
        self.assertRegex(self.text("inspect", HEAP, THREAD),
                         r"JedisClusterPipeline.getJedis\(\S+\)\n +- \S+JedisClusterPipeline @ 0x")
        self.assertIn("(slots of redis.clients.jedis.JedisClusterInfoCache)", self.text("retained", HEAP))

    def test_looking_inside(self):
        pools = self.json("retained", HEAP, "JedisPool", "--limit", 12)
        self.assertEqual({row["object"]["class"] for row in pools["retainers"]}, {"redis.clients.jedis.JedisPool"})
        self.assertGreaterEqual(pools["of_target"]["bytes"], sum(row["retained"]["bytes"] for row in pools["retainers"]))
        self.assertRegex(self.text("retained", HEAP, "--by", "thread"), r"local in \S+ -> \S+ @ 0x")
        self.assertRegex(self.text("path", HEAP, "JedisPool"), r"^12 of 12 instances are strongly reachable")

    def test_a_name_that_is_a_class_and_a_thread(self):
        self.assertIn("write 'thread:Finalizer'", self.text("inspect", HEAP, "Finalizer"))
        self.assertIn("ReferenceQueue.remove", self.text("inspect", HEAP, "thread:Finalizer"))

    def test_histogram(self):
        pools = self.json("histogram", HEAP, "--filter", r"\.JedisPool$")
        self.assertEqual((pools["objects"], len(pools["classes"])), (12, 1))

        cut = self.folder / "cut.hprof"
        cut.write_bytes(gzip.decompress(HEAP.read_bytes())[:15_000_000])
        growth = self.text("histogram", cut, HEAP)
        self.assertRegex(growth.splitlines()[2], r"^ +\+[\d,]+ +\+[\d,]+ ")
        self.assertIn("cut short after 15000000 bytes", growth)

    def test_refusals(self):
        self.assert_refused("is a thread dump", "heap", "retained", self.write("dump.txt", jstack()))
        self.assert_refused("has no object at 0x10", "heap", "inspect", HEAP, "0x10")
        self.assert_refused("--filter is no regular expression", "heap", "histogram", HEAP, "--filter", "(")

    @needs("jsonschema")
    def test_schema(self):
        commands = [("histogram", HEAP), ("inspect", THREAD), ("referrers", LOCK), ("path", "JedisPool"), ("retained",),
                    ("retained", "JedisCluster"), ("retained", "--by", "loader"), ("retained", "--by", "thread"),
                    ("retained", "--compare", HEAP), ("waste",)]
        for number, (name, *more) in enumerate(commands):
            self.text(name, HEAP, *more, "--format", "json", "-o", f"{number}.json")
        self.assert_valid("heap-commands", *(f"{number}.json" for number in range(len(commands))))


if __name__ == "__main__":
    unittest.main()
