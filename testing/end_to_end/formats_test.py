"""Each report format, as the program that reads it sees it."""

import hashlib
import html
import json
import re
import shlex
import unittest
from xml.etree import ElementTree

from browser import chromium
from harness import REFERENCE, EndToEnd, jstack, needs

MARKUP = "<img src=x>&amp;\\N"

# Appended to a report. It uses the page as a reader would, and leaves what it saw in the title.
READER = """<script>
const visible = () => [...document.querySelectorAll("details")].filter((group) => !group.hidden).length;
const seen = {images: document.images.length, all: visible()};
const links = [...document.querySelectorAll("a[href]")].map((link) => link.getAttribute("href"));
seen.broken = links.filter((link) => !document.getElementById(link.slice(1)));
seen.overflowing = [...document.querySelectorAll(".box text")].filter((text) =>
    text.getBoundingClientRect().right > text.parentNode.firstChild.getBoundingClientRect().right).length;
const box = document.getElementById("search");
box.value = "SERVICE thread";
box.dispatchEvent(new Event("input"));
seen.matching = visible();
addEventListener("hashchange", () => {
  seen.opened = document.querySelector("details[open]:not([hidden]) summary").textContent;
  document.title = JSON.stringify(seen);
});
document.querySelector(".sources a").click();
</script>"""


class FormatsTest(EndToEnd):
    def test_text_of_the_reference_incident(self):
        lines = self.output("analyze", *REFERENCE).splitlines()
        self.assertTrue(lines[0].startswith("Deadlock (proven)"))
        self.assertIn("300 threads blocked on 5 saturated pools", lines[0])
        self.assertLessEqual(len(lines), 100)
        verbose = self.output("analyze", *REFERENCE, "--verbose")
        self.assertEqual(len(set(re.findall(r'"DubboServerHandler-\S+" #', verbose))), 400)

    def test_each_checking_command_runs(self):
        steps = self.report("analyze", *REFERENCE)["findings"][0]["evidence"]
        checks = [step["check"] for step in steps if step["check"]]
        self.assertTrue(checks)
        for command in checks:
            self.assertIn(command.split()[-1], self.output(*shlex.split(command)[1:], status=0))

    def test_fail_on(self):
        self.output("analyze", self.write("hung.txt", jstack()), "--fail-on", "never", status=0)
        self.output("analyze", self.write("well.txt", jstack(hung=False)), "--fail-on", "warning", status=0)

    def test_no_format_shows_a_secret(self):
        dump = self.write("dump.txt", jstack(name="sync jdbc:mysql://app:hunter2@db/a?password=hunter2&x"))
        for command, forms in (("analyze", "text json markdown html dot"), ("batch", "text json markdown html junit")):
            for form in forms.split():
                self.assertNotIn("hunter2", self.output(command, dump, "--format", form, "--verbose"))

    @needs("jsonschema")
    def test_json_follows_its_schema(self):
        incidents = [REFERENCE, REFERENCE[:1], [self.write("hung.txt", jstack())],
                     [self.write("well.txt", jstack(hung=False))]]
        for number, files in enumerate(incidents):
            self.output("analyze", *files, "--format", "json", "--fail-on", "never", "-o", number, status=0)
        self.assert_valid("report", *range(len(incidents)))

    def test_markdown_is_a_whole_postmortem(self):
        document = self.output("analyze", *REFERENCE, "--format", "markdown")
        self.assertEqual(re.findall(r"(?m)^## (.*)", document),
                         ["Summary", "Impact", "Root cause", "Proof", "What made it permanent", "Actions",
                          "Input files"])
        self.assertIn("```mermaid", document)
        for file in REFERENCE:
            self.assertIn(hashlib.sha256(file.read_bytes()).hexdigest(), document)

    @needs("dot")
    def test_graphviz_shows_names_as_they_are(self):
        graph = self.output("analyze", self.write("dump.txt", jstack(name=MARKUP)), "--format", "dot")
        picture = ElementTree.fromstring(self.tool("dot", "-Tsvg", input=graph).stdout)
        self.assertIn(f"{MARKUP}-0", [text.text for text in picture.findall(".//{*}text")])

    @needs("chromium")
    def test_page_in_a_browser(self):
        report = self.output("analyze", self.write("dump.txt", jstack(name=MARKUP)), "--format", "html")
        page = chromium(self.write("page.html", report + READER), "--dump-dom", "--virtual-time-budget=2000")
        seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", page)[1]))
        self.assertIn(MARKUP, seen.pop("opened"))
        self.assertEqual(seen, {"images": 0, "all": 2, "matching": 1, "broken": [], "overflowing": 0})


if __name__ == "__main__":
    unittest.main()
