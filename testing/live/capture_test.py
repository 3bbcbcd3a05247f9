"""`dumpsleuth capture` against real JVMs."""

import os
import shutil
import signal
import time
import uuid
from pathlib import Path

from live import BINARY, HERE, JDKS, NOBODY, Live, classes, is_running, java, jdk_bin, needs_root, wait_for

ONE_DUMP = ["-o", "out", "--dumps", "1"]
FINDINGS_OR_NONE = (0, 1)


class EvidenceTest(Live):
    def test_proves_a_deadlock_at_once_with_no_jdk_tool_and_analyze_repeats_it(self):
        for jdk in self.each_jdk():
            jvm = self.patient(java(jdk, "deadlock"))
            report, _ = self.dumpsleuth("capture", jvm.pid, "-o", "out", status=1, env={})
            self.assertIn("Deadlock (proven)", report)
            self.assertEqual(self.files(), ["01-process.json", "01-threads.txt"])
            self.assertEqual(self.dumpsleuth("analyze", "out", status=1)[0], report)
            self.assertIn("Locked ownable synchronizers", (self.folder / "out/01-threads.txt").read_text())
            jvm.terminate()
            self.assertEqual(jvm.communicate(), ("", ""))

    def test_a_series_has_cpu_time_sockets_pipes_and_the_collectors_counters(self):
        for jdk in self.each_jdk():
            jvm = self.patient(java(jdk, "-XX:+UseG1GC", "-XX:MaxMetaspaceSize=100m", "sockets", "chatter", "spin"))
            self.dumpsleuth("capture", jvm.pid, "-o", "out", "--dumps", 2, "--interval", 1, status=FINDINGS_OR_NONE)
            self.assertGreater(self.sampled("spinner", 2)["cpu_seconds"], self.sampled("spinner", 1)["cpu_seconds"])
            self.assertGreater(self.sampled("spinner", 2)["cpu_percent"], self.sampled("reader", 2)["cpu_percent"])
            peer = f"127.0.0.1:{(self.folder / 'port').read_text()}"
            for name, direction in ("reader", "read"), ("timed-reader", "read"), ("writer", "write"):
                socket = self.sampled(name, 2)["blocked_on"]
                self.assertEqual((socket["kind"], socket["direction"], socket["peer"]), ("socket", direction, peer))
                self.assertEqual(socket["send_queue_bytes"] > 0, name == "writer")
            pipe = self.sampled("chatter", 2)["blocked_on"]
            self.assertEqual((pipe["kind"], pipe["is_full"], pipe["stream"]), ("pipe", True, "stdout"))
            counters = self.sample()["collector"]
            self.assertEqual((counters["name"], counters["metaspace_max_bytes"]), ("G1", 100 << 20))
            self.assertEqual(counters["old_max_bytes"] >> 20, 256)
            schema = HERE.parents[1] / "schemas/process.schema.json"
            self.finish(self.start(["jsonschema", "--instance=out/02-process.json", schema]), 0)

    def test_a_jvm_that_shares_no_counters_is_captured_without_them(self):
        for jdk in self.each_jdk():
            jvm = self.patient(java(jdk, "-XX:+PerfDisableSharedMem"))
            _, errors = self.dumpsleuth("capture", jvm.pid, *ONE_DUMP, status=0)
            self.assertEqual(errors, "dumpsleuth: the evidence is in out\n")
            self.assertNotIn("collector", self.sample())
            self.assertEqual(self.files(), ["01-process.json", "01-threads.txt"])

    def test_virtual_threads_are_listed_and_masked(self):
        for jdk in self.each_jdk(least=21):
            jvm = self.patient(java(jdk, "virtual"))
            self.dumpsleuth("capture", jvm.pid, *ONE_DUMP, status=FINDINGS_OR_NONE)
            self.assertIn('"name": "fetch password=***"', (self.folder / "out/01-virtual-threads.json").read_text())

    def test_a_heap_proves_more_and_the_folder_has_no_secret(self):
        for jdk in self.each_jdk():
            command = java(jdk, "-Dkey=hunter2", "selfWait", "secretName", "key=hunter2")
            jvm = self.patient(command, env={"KEY": "hunter2"})
            report, _ = self.dumpsleuth("capture", jvm.pid, *ONE_DUMP, "--heap", "--heap-dir", ".", status=1)
            self.assertIn("Deadlock (proven)", report)
            self.assertEqual(self.files(), ["01-process.json", "01-threads.txt", "heap.json"])
            self.assertEqual(self.files("."), ["out", "ready"])
            for file in (self.folder / "out").iterdir():
                self.assertNotRegex(file.read_text(), "hunter|nter2", file.name)
            self.assertIn('"sync redis://***@cache:6379" #', (self.folder / "out/01-threads.txt").read_text())

    def test_a_kept_heap_is_private(self):
        jvm = self.patient(java(JDKS[0], "selfWait"))
        self.dumpsleuth("capture", jvm.pid, *ONE_DUMP, "--keep-heap", status=1)
        self.assertEqual((self.folder / "out/heap.hprof").stat().st_mode & 0o777, 0o600)
        self.dumpsleuth("heap", "histogram", "out/heap.hprof", status=0)

    def test_jvms_are_listed_without_arguments_and_found_by_name(self):
        jar = f"shop-{uuid.uuid4().hex}.jar"
        self.finish(self.start([jdk_bin(JDKS[0]) / "jar", "cfe", jar, "Patient", "-C", classes().name, "."]), 0)
        command = [jdk_bin(JDKS[0]) / "java", "-jar", self.folder / jar, "deadlock", "key=hunter2"]
        first = self.patient(command)
        listing, _ = self.dumpsleuth("capture", status=0)
        self.assertRegex(listing, rf"(?m)^ *{first.pid} .* {jar}$")
        self.dumpsleuth("capture", jar[:-4].upper(), status=1)
        self.assertEqual(len(list(self.folder.glob(f"dumpsleuth-{first.pid}-*/01-threads.txt"))), 1)

        second = self.patient([command[0], "-XX:-UsePerfData", *command[1:]])
        self.assertIn(f"{first.pid} ({jar}), {second.pid} ({jar})", self.dumpsleuth("capture", jar, status=2)[1])
        self.assertIn("no JVM has", self.dumpsleuth("capture", uuid.uuid4(), status=2)[1])

    def test_a_jvm_that_ends_leaves_the_dumps_so_far(self):
        jvm = self.patient(java(JDKS[0], "deadlock"))
        capture = self.start([BINARY, "capture", jvm.pid, "-o", "out", "--dumps", 90, "--interval", 0.5])
        wait_for((self.folder / "out/01-threads.txt").exists)
        jvm.kill()
        self.assertIn("Deadlock (proven)", self.finish(capture, 1)[0])
        self.assertIn("is not empty", self.dumpsleuth("capture", self.patient(java(JDKS[0])).pid, "-o", "out", status=2)[1])


@needs_root
class OtherUsersAndContainersTest(Live):
    def contained(self, jdk, *arguments, scratch_size="300m"):
        """A JVM that is nobody's process 1, with a /tmp and a /var/tmp of its own. Returns its pid out here."""
        shutil.copytree(classes().name, self.folder, dirs_exist_ok=True)
        self.folder.chmod(0o777)
        (self.folder / "jdk").mkdir()
        home = (jdk_bin(jdk) / "java").resolve().parents[1]
        prefix = next((folder for folder in (home, *home.parents) if (folder / "conda-meta").exists()), home)
        script = (f"mount --bind {prefix} jdk && mount --rbind . /mnt && cd /mnt && mount -t tmpfs none /tmp && "
                  f"mount -t tmpfs -o size={scratch_size} none /var/tmp && "
                  f"exec setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups "
                  f"jdk/{home.relative_to(prefix)}/bin/java -Xmx256m Patient {' '.join(arguments)}")
        unshare = self.patient(["unshare", "--pid", "--mount-proc", "--fork", "--kill-child", "sh", "-c", script])
        return int(Path(f"/proc/{unshare.pid}/task/{unshare.pid}/children").read_text())

    def test_root_captures_another_users_jvm_from_outside_its_namespaces(self):
        for jdk in self.each_jdk():
            pid = self.contained(jdk, "selfWait", "sockets")
            report, _ = self.dumpsleuth("capture", pid, *ONE_DUMP, "--heap", status=1)
            self.assertIn("Deadlock (proven)", report)
            self.assertEqual(self.sampled("reader")["blocked_on"]["kind"], "socket")
            self.assertIn("collector", self.sample())
            self.assertEqual(sorted(os.listdir(f"/proc/{pid}/root/tmp")), [".java_pid1", "hsperfdata_nobody"])
            self.assertEqual(os.listdir(f"/proc/{pid}/root/var/tmp"), [])
            self.assertEqual(list(self.folder.glob(".*")), [])

    def test_root_needs_no_right_to_trace_which_it_lacks_in_a_container(self):
        pid = self.contained(JDKS[0], "selfWait", "sockets")
        self.finish(self.start(["setpriv", "--bounding-set=-sys_ptrace", BINARY, "capture", pid, *ONE_DUMP, "--heap"]), 1)
        self.assertEqual(self.sampled("reader")["blocked_on"]["kind"], "socket")
        self.assertIn("heap.json", self.files())

    def test_no_heap_is_written_to_memory_or_to_a_disk_without_room(self):
        pid = self.contained(JDKS[0], "deadlock", scratch_size="1m")
        _, errors = self.dumpsleuth("capture", pid, *ONE_DUMP, "--heap", "--heap-dir", "/var/tmp", status=1)
        self.assertIn("/var/tmp: only 1 MB free", errors)
        self.folder.chmod(0o755)
        _, errors = self.dumpsleuth("capture", pid, "-o", "again", "--heap", status=1)
        self.assertIn("/tmp: kept in memory; its working directory: Permission denied", errors)

    def test_another_user_is_told_what_is_needed(self):
        jvm = self.patient(java(JDKS[0]))
        copy = shutil.copy(BINARY, self.folder)
        _, errors = self.finish(self.start([copy, "capture", jvm.pid], user=NOBODY, group=NOBODY), 2)
        self.assertIn("run as its user (uid 0) or as root", errors)


class HarmlessFailureTest(Live):
    def assert_unharmed(self, process):
        self.assertTrue(is_running(process.pid))
        self.assertFalse(Path(f"/tmp/.attach_pid{process.pid}").exists())
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_a_process_that_is_no_jvm_is_left_alone_even_if_it_is_called_java(self):
        impostor = self.start([shutil.copy(shutil.which("sleep"), self.folder / "java"), "300"])
        self.assertIn("is not a JVM", self.dumpsleuth("capture", impostor.pid, status=2)[1])
        self.assert_unharmed(impostor)
        self.assertEqual(self.files("."), ["java"])

    def test_xrs_is_captured_through_its_socket_and_never_signalled(self):
        for jdk in self.each_jdk():
            jvm = self.patient(java(jdk, "-Xrs", "deadlock"))
            self.dumpsleuth("capture", jvm.pid, status=1)
            Path(f"/tmp/.java_pid{jvm.pid}").unlink()
            _, errors = self.dumpsleuth("capture", jvm.pid, "--timeout", 0.2, status=2)
            self.assertIn("could kill it", errors)
            self.assert_unharmed(jvm)

    def test_a_jvm_that_is_still_starting_is_waited_for(self):
        for jdk in self.each_jdk():
            pause = self.folder / "pause"
            jvm = self.start(java(jdk, "-XX:+UnlockDiagnosticVMOptions", "-XX:+PauseAtStartup",
                                  f"-XX:PauseAtStartupFile={pause}"))
            wait_for(pause.exists)
            self.assertIn("still starting", self.dumpsleuth("capture", jvm.pid, "--timeout", 0.2, status=2)[1])
            self.assert_unharmed(jvm)
            capture = self.start([BINARY, "capture", jvm.pid, *ONE_DUMP])
            pause.unlink()
            self.finish(capture, 0)
            self.assert_unharmed(jvm)

    def test_disabled_attach_is_named(self):
        for jdk in self.each_jdk():
            jvm = self.patient(java(jdk, "-XX:+DisableAttachMechanism"))
            self.assertIn("DisableAttachMechanism", self.dumpsleuth("capture", jvm.pid, status=2)[1])
            jvm.terminate()
            self.assertEqual(jvm.communicate(), ("", ""))

    def test_a_stopped_jvm_is_named(self):
        jvm = self.patient(java(JDKS[0]))
        jvm.send_signal(signal.SIGSTOP)
        os.waitpid(jvm.pid, os.WUNTRACED)
        self.assertIn(f"kill -CONT {jvm.pid}", self.dumpsleuth("capture", jvm.pid, status=1)[0])

    def without_safepoint(self, jdk):
        jvm = self.start(java(jdk, "-XX:+UseSerialGC", "-XX:-UseCountedLoopSafepoints", "-XX:-TieredCompilation",
                              "-Xbatch", "noSafepoint"))
        wait_for((self.folder / "counting").exists)
        time.sleep(0.5)
        return jvm

    def test_a_jvm_that_reaches_no_safepoint_is_given_up_and_the_thread_is_named(self):
        for jdk in self.each_jdk():
            jvm = self.without_safepoint(jdk)
            report, _ = self.dumpsleuth("capture", jvm.pid, "-o", "out", "--timeout", 2, status=1)
            self.assertRegex(report, '(?s)safepoint.*"counter"')
            self.assertEqual(self.files(), ["01-process.json", "02-process.json", "no-answer.txt"])
            self.assertIn("did not answer", self.dumpsleuth("analyze", "out", status=2)[1])
            self.assert_unharmed(jvm)

    def test_a_jvm_that_only_collects_is_given_up_and_its_counters_are_shown(self):
        for jdk in self.each_jdk():
            jvm = self.patient(java(jdk, "-XX:+UseSerialGC", "-Xmx64m", "thrash"))
            for attempt in range(200):  # The heap must fill first, and a request may slip in between collections.
                report, _ = self.dumpsleuth("capture", jvm.pid, "-o", attempt, "--dumps", 1, "--timeout", 0.2,
                                            status=(0, 1, 2))
                if "The collector had it paused" in report:
                    break
                time.sleep(0.1)
            self.assertIn("The collector had it paused", report)

    def test_silence_with_no_sign_exits_with_2_and_advice(self):
        jvm = self.patient(java(JDKS[0], "-XX:-UsePerfData", "-XX:Flags=/dev/stdin"), stdin=self.flags())
        _, errors = self.dumpsleuth("capture", jvm.pid, "--timeout", 1, status=2)
        self.assertIn("try a longer --timeout", errors)
        self.assert_unharmed(jvm)

    def flags(self):
        """Turns attaching off where it cannot be seen from outside."""
        (self.folder / "flags").write_text("+DisableAttachMechanism\n")
        return self.enterContext(open(self.folder / "flags"))

    def test_nothing_is_left_behind_when_interrupted_or_killed(self):
        jvm = self.patient(java(JDKS[0], "-XX:-UsePerfData", "-XX:Flags=/dev/stdin"), stdin=self.flags())
        trigger = Path(f"/tmp/.attach_pid{jvm.pid}")
        for number in signal.SIGINT, signal.SIGKILL:
            capture = self.start([BINARY, "capture", jvm.pid], preexec_fn=lambda: signal.signal(2, signal.SIG_DFL))
            wait_for(trigger.exists)
            os.killpg(capture.pid, number)
            self.finish(capture, -number)
            self.assert_unharmed(jvm)

    def test_no_heap_is_left_behind_when_killed_while_it_is_written(self):
        for jdk in self.each_jdk():
            jvm = self.patient(java(jdk, "-XX:+UseSerialGC", "ballast"))
            capture = self.start([BINARY, "capture", jvm.pid, *ONE_DUMP, "--heap", "--heap-dir", "."])
            wait_for(lambda: list(self.folder.glob(".dumpsleuth-*")))
            capture.kill()
            self.finish(capture, -signal.SIGKILL)
            self.dumpsleuth("capture", jvm.pid, "-o", "after", "--dumps", 1, status=0)  # Queues behind the heap.
            self.assert_unharmed(jvm)
