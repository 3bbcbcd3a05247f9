"""A folder of one incident is read like its files."""

import shutil
import unittest

from harness import REFERENCE, EndToEnd, jstack


class FolderTest(EndToEnd):
    def test_a_folder_gives_the_proof_whatever_else_is_in_it(self):
        self.write("incident/notes.md", "Paged at 3.\n")
        self.write("incident/empty.log", "")
        (self.folder / "incident/heap").mkdir()
        shutil.copy(REFERENCE[0], self.folder / "incident")
        shutil.copy(REFERENCE[1], self.folder / "incident/heap")
        expected = self.report("analyze", *REFERENCE)["summary"]
        self.assertEqual(self.report("analyze", "incident")["summary"], expected)

    def test_reports_saved_in_the_folder_are_not_taken_for_dumps(self):
        self.write("incident/jstack.txt", jstack())
        for form in "text", "markdown", "html", "json", "dot":
            self.output("analyze", "incident", "--verbose", "--format", form, "-o", f"incident/report.{form}")
        self.assertEqual(len(self.report("analyze", "incident")["dumps"]), 1)
        self.assert_refused("will not write over", "analyze", "incident", "-o", "incident/jstack.txt")

    def test_a_folder_without_evidence_is_refused(self):
        (self.folder / "nothing").mkdir()
        self.assert_refused("is an empty folder", "analyze", "nothing")
        self.write("nothing/notes.md", "Paged at 3.\n")
        self.assert_refused("no thread dump", "analyze", "nothing")


if __name__ == "__main__":
    unittest.main()
