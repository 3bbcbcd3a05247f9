"""`dumpsleuth watch` around real commands."""

import os
import pty
import shlex
import shutil
import signal
import subprocess

from live import BINARY, HERE, JDKS, Live, debian_program, is_running, java, jdk_bin

QUICK = ["--interval", 1, "-o", "out"]


class TransparencyTest(Live):
    def test_input_output_and_status_pass_through_and_nothing_is_written(self):
        watch = self.start([BINARY, "watch", "-o", "out", "--", "sh", "-c", 'cat; echo "$@" >&2; exit 7', "sh", "-o",
                            "--", "--help", "", "[a,b]", "analyze"], stdin=subprocess.PIPE)
        self.assertEqual(watch.communicate("text"), ("text", "-o -- --help  [a,b] analyze\n"))
        self.assertEqual((watch.returncode, self.files(".")), (7, []))

    def test_the_command_starts_with_the_same_signal_settings_and_open_files(self):
        for command in ["grep", "-E", "^Sig(Ign|Blk)", "/proc/self/status"], ["ls", "/proc/self/fd"]:
            self.assertEqual(self.dumpsleuth("watch", "--", *command, status=0), self.finish(self.start(command), 0))

    def test_signals_are_passed_on_and_a_death_by_signal_is_repeated(self):
        watch = self.patient([BINARY, "watch", "--", "sh", "-c",
                              "trap 'echo got it; exit 3' TERM; touch ready; while :; do sleep 0.1; done"])
        watch.terminate()
        self.assertEqual(self.finish(watch, 3), ("got it\n", ""))
        self.dumpsleuth("watch", "--", "sh", "-c", "kill -KILL $$", status=-signal.SIGKILL)

    def test_a_terminal_gives_the_command_its_input_and_one_interrupt(self):
        script = ("import signal; signal.signal(2, signal.SIG_DFL); signal.pthread_sigmask(0, [2]); line = input(); "
                  "open('ready', 'w'); signal.sigwait([2]); print(line, signal.sigtimedwait([2], 0.5))")
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        os.write(keyboard, b"typed\n")
        watch = self.patient([BINARY, "watch", "--", "python3", "-c", script], stdin=terminal,
                             preexec_fn=lambda: os.close(os.open(os.ttyname(0), os.O_RDWR)))
        os.write(keyboard, b"\x03")
        self.assertEqual(self.finish(watch, 0)[0], "typed None\n")

    def test_a_missing_command_is_127(self):
        self.assertIn("no-such: cannot be run", self.dumpsleuth("watch", "--", "./no-such", status=127)[1])

    def test_a_busy_jvm_is_left_to_end_despite_a_deadlock(self):
        watch = self.patient([BINARY, "watch", *QUICK, "--", *java(JDKS[0], "-Dseconds=3", "spin",
                                                                   "deadlock")])
        self.finish(watch, 0)
        self.assertEqual(self.files("."), ["ready"])


class HangTest(Live):
    def assert_all_ended(self):
        pids = [int(folder.name.split("-")[1]) for folder in (self.folder / "out").iterdir()]
        self.assertTrue(pids)
        self.assertEqual([pid for pid in pids if is_running(pid)], [])

    def test_a_deadlock_ends_the_tree_though_a_shutdown_hook_hangs(self):
        for jdk in self.each_jdk():
            daemon = f"(setsid {shlex.join(java(jdk, 'deadlock', 'hangingHook'))} &); sleep 300"
            report, _ = self.dumpsleuth("watch", *QUICK, "--", "sh", "-c", daemon, status=1)
            self.assertIn("Deadlock (proven)", report)
            self.assertEqual(len(list(self.folder.glob("out/*/heap.json"))), 1)
            self.assert_all_ended()
            self.assertEqual(self.dumpsleuth("analyze", "out", status=1)[0].split("\n")[0], report.split("\n")[0])

    def test_a_deadlock_that_needs_a_heap_is_proven(self):
        for jdk in self.each_jdk():
            report, _ = self.dumpsleuth("watch", *QUICK, "--", *java(jdk, "selfWait"), status=1)
            self.assertIn("Deadlock (proven)", report)

    def test_a_jvm_that_only_sleeps_is_left_to_end(self):
        for jdk in self.each_jdk():
            printed = self.dumpsleuth("watch", "--interval", 0.5, "--", *java(jdk, "-Dseconds=4"), status=0)
            self.assertEqual((printed, self.files(".")), (("", ""), ["ready"]))

    def test_anything_less_waits_for_the_timeout(self):
        report, errors = self.dumpsleuth("watch", *QUICK, "--timeout", 4, "--",
                                         *java(JDKS[0], "-Dseconds=0", "hangingHook"), status=1)
        self.assertIn("still ran after 4 s", errors)
        self.assertNotIn("Deadlock (proven)", report)
        [folder] = (self.folder / "out").iterdir()
        self.assertLessEqual({"03-threads.txt", "heap.json"}, set(os.listdir(folder)))
        self.assert_all_ended()

    def test_a_timeout_without_a_jvm(self):
        _, errors = self.dumpsleuth("watch", "--timeout", 0.2, "--", "sleep", 300, status=1)
        self.assertIn("no JVM was among its processes", errors)

    def test_mavens_forked_test(self):
        shutil.copytree(HERE / "maven", self.folder, dirs_exist_ok=True)
        shutil.copy(HERE / "Patient.java", self.folder / "src/test/java")
        home = (jdk_bin(JDKS[-1]) / "javac").resolve().parents[1]
        report, errors = self.dumpsleuth("watch", "--interval", 2, "-o", "out", "--", debian_program("mvn", "maven"),
                                         "-B", "-q", "test", status=1, env=os.environ | {"JAVA_HOME": str(home)})
        self.assertEqual(report.count("Deadlock (proven)"), 1, report + errors)
        self.assertIn("(surefirebooter", errors)
        self.assertEqual(len(list(self.folder.glob("out/*/heap.json"))), 2)
        self.assert_all_ended()
