"""Whatever goes wrong with the output, there is a clear line and no file is lost or half-written."""

import os
import pty
import resource
import signal
import subprocess
import unittest

from harness import BINARY, EndToEnd, jstack


class OutputTest(EndToEnd):
    def setUp(self):
        super().setUp()
        self.dump = self.write("dump.txt", jstack())
        self.old = self.write("old.txt", "old")

    def assert_untouched(self, *others):
        self.assertEqual(self.dump.read_text(), jstack())
        self.assertEqual(self.old.read_text(), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(["dump.txt", "old.txt", *others]))

    def test_usage_errors(self):
        self.assert_refused("a command is required")
        self.assert_refused("unexpected 'analyse'; see 'dumpsleuth --help'", "analyse", "dump.txt")
        self.assert_refused("unexpected '--fromat'", "analyze", "dump.txt", "--fromat", "json")
        self.assert_refused("see 'dumpsleuth analyze --help'", "analyze")
        self.assert_refused("'pdf' is not one of text|json", "analyze", "dump.txt", "--format", "pdf")
        self.assert_refused("no\\nsuch: cannot be opened", "analyze", "no\nsuch")
        self.assert_refused("dump.txt: has no heap", "extract", "dump.txt")

    def test_full_device(self):
        self.assert_refused("/dev/full: cannot write: No space left", "analyze", "dump.txt", "-o", "/dev/full")
        with open("/dev/full", "w") as full:
            self.assert_refused("standard output: cannot write: No space left", "analyze", "dump.txt", stdout=full)

    def test_write_that_fails_half_way(self):
        self.assert_refused("old.txt: cannot write", "analyze", "dump.txt", "-o", "old.txt",
                            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assert_untouched()

    def test_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.assert_refused("standard output: cannot write: Broken pipe", "analyze", "dump.txt", stdout=writer)
        os.close(writer)

    def test_unwritable_output_is_refused_before_the_work(self):
        self.assert_refused("no/report: cannot write: No such file", "analyze", "missing", "-o", "no/report")
        self.assert_refused(".: cannot write: Is a directory", "analyze", "missing", "-o", ".")

    def test_bad_input_keeps_the_old_output(self):
        self.assert_refused("missing: cannot be opened", "analyze", "missing", "-o", "old.txt")
        self.assert_untouched()

    def test_output_that_is_an_input(self):
        (self.folder / "soft").symlink_to("dump.txt")
        os.link(self.dump, self.folder / "hard")
        for name in ("dump.txt", "./dump.txt", "soft", "hard"):
            self.assert_refused("will not write over the input", "analyze", "dump.txt", "-o", name)
        self.assert_refused("will not write over the input", "batch", ".", "-o", "dump.txt")
        self.assert_refused("will not write over the input", "batch", ".", "--write-baseline", "dump.txt")
        with open(self.dump, "r+") as file:
            self.assert_refused("will not write over the input", "analyze", "-", "-o", "dump.txt", stdin=file)
            self.assert_refused("will not write over the input", "analyze", "dump.txt", stdout=file)
        self.assert_untouched("soft", "hard")

    def test_replacing_keeps_the_link_and_the_permissions(self):
        self.old.chmod(0o640)
        (self.folder / "link").symlink_to("old.txt")
        self.output("analyze", "dump.txt", "-o", "link")
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertEqual(self.old.read_text(), self.output("analyze", "dump.txt"))
        self.assertEqual(self.old.stat().st_mode & 0o777, 0o640)

    def test_dev_stdout_appends_to_a_log(self):
        with open(self.old, "a") as log:
            self.tool(BINARY, "analyze", "dump.txt", "-o", "/dev/stdout", stdout=log, status=1)
        self.assertEqual(self.old.read_text(), "old" + self.output("analyze", "dump.txt"))

    def run_held_up(self, meanwhile):
        """Does something once the program has mapped dump.txt and waits for its second input, a pipe."""
        os.mkfifo(self.folder / "pipe")
        with subprocess.Popen([BINARY, "analyze", "dump.txt", "pipe", "-o", "old.txt"], cwd=self.folder, text=True,
                              stderr=subprocess.PIPE,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as program:
            with open(self.folder / "pipe", "w") as pipe:
                meanwhile(program, pipe)
            return program.stderr.read(), program.wait()

    def test_interrupt(self):
        result = self.run_held_up(lambda program, _: program.send_signal(signal.SIGINT))
        self.assertEqual(result, ("dumpsleuth: interrupted\n", -signal.SIGINT))
        self.assert_untouched("pipe")

    def test_input_that_shrinks(self):
        error, status = self.run_held_up(lambda _, pipe: (os.truncate(self.dump, 0), pipe.write(jstack())))
        self.assertIn("a file shrank", error)
        self.assertEqual((status, self.old.read_text()), (2, "old"))

    def test_out_of_memory(self):
        def limit_data():
            resource.setrlimit(resource.RLIMIT_DATA, (8 << 20, 8 << 20))

        if subprocess.run([BINARY, "--version"], preexec_fn=limit_data, capture_output=True).returncode != 0:
            self.skipTest("a sanitizer needs more memory just to start")
        self.write("big.txt", jstack(idle=60_000))
        self.assert_refused("out of memory", "analyze", "big.txt", preexec_fn=limit_data)

    def on_terminal(self, **environment):
        screen, terminal = pty.openpty()
        self.tool(BINARY, "analyze", "dump.txt", stdout=terminal, status=1, env={"TERM": "xterm", **environment})
        shown = os.read(screen, 4096)
        os.close(screen)
        os.close(terminal)
        return shown

    def test_colour_only_on_a_terminal(self):
        self.assertIn(b"\x1b[1;31mDeadlock", self.on_terminal())
        self.assertNotIn(b"\x1b", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn("\x1b", self.output("analyze", "dump.txt"))


if __name__ == "__main__":
    unittest.main()
