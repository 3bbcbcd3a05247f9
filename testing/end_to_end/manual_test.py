"""Keeps --help, the man page and both completions in step, and checks what is installed."""

import functools
import re
import shlex
import subprocess
import unittest

from harness import BINARY, REFERENCE, ROOT, EndToEnd, needs


@functools.cache
def helps(command=""):
    """The --help of the command and of each command under it."""
    text = subprocess.run([BINARY, *command.split(), "--help"], check=True, capture_output=True, text=True).stdout
    found = {command: text}
    listed = re.search(r"(?ims)^Subcommands:\n(.*?)\n\n", text)
    for name in re.findall(r"(?m)^  (\S+)", listed[1]) if listed else []:
        found |= helps(f"{command} {name}".strip())
    return found


def leaves():
    return {command: text for command, text in helps().items() if "subcommands:" not in text.lower()}


def options_in(lines):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", " ".join(lines))) - {"-h", "--help"}


def declared(text):
    """The part of each option's line in --help that comes before its description."""
    return re.findall(r"(?m)^ {2,10}(-\S+(?:,\s+-\S+)?(?: \S+\|\S+)?)", text)


def choices(text):
    found = re.findall(r"(--[a-z-]+) (\S+\|\S+)", " ".join(declared(text)))
    return {option: set(words.split("|")) for option, words in found}


class ManualTest(EndToEnd):
    def test_each_help_has_examples_with_its_own_options(self):
        for command, text in leaves().items():
            examples = re.findall(rf"dumpsleuth {command}\b([^|\n]*)", text.partition("Examples:")[2])
            self.assertTrue(examples, command)
            self.assertLessEqual(options_in(examples), options_in(declared(text)), command)

    def test_man_page_has_the_same_commands_options_and_choices(self):
        page = (ROOT / "man/dumpsleuth.1").read_text().replace("\\-", "-")
        sections = dict(re.findall(r"(?ms)^\.SS \"?([a-z -]+?)\"?\n(.*?)(?=^\.S[SH])", page))
        self.assertEqual(set(sections), set(leaves()))
        for command, text in leaves().items():
            tags = [re.sub(r'^\.[BIR]+ |"', "", tag) for tag in re.findall(r"(?m)^\.TP\n(.*)", sections[command])]
            self.assertEqual(options_in(tags), options_in(declared(text)), command)
            self.assertEqual(choices("".join(f"  {' '.join(tag.split())}\n" for tag in tags)), choices(text), command)

    def bash_offers(self, *words):
        script = (f"source {shlex.quote(str(ROOT / 'completions/dumpsleuth.bash'))}; "
                  'COMP_WORDS=(dumpsleuth "$@"); COMP_CWORD=$#; _dumpsleuth; echo "${COMPREPLY[@]}"')
        return set(self.tool("bash", "-c", script, "bash", *words).stdout.split())

    def test_bash_completion(self):
        self.assertEqual(self.bash_offers("") | {f"heap {name}" for name in self.bash_offers("heap", "")},
                         set(helps()) - {""})
        for command, text in leaves().items():
            self.assertEqual(options_in(self.bash_offers(*command.split(), "-")), options_in(declared(text)), command)
            for option, words in choices(text).items():
                self.assertEqual(self.bash_offers(*command.split(), option, ""), words, command)

    @needs("zsh")
    def test_zsh_completion(self):
        # With _arguments replaced, the function prints what it would offer.
        script = '_arguments() { print -rl -- "$@" }; words=(dumpsleuth "$@" ""); CURRENT=$#words; source $0'
        for command, text in leaves().items():
            specs = self.tool("zsh", "-fc", script, ROOT / "completions/_dumpsleuth", *command.split()).stdout
            self.assertEqual(options_in(re.findall(r"(?m)^(?:\(.*?\))?\*?(-[a-z-]+)", specs)),
                             options_in(declared(text)), command)
            offered = re.findall(r"(?m)^(--[a-z-]+)=.*:\((.*)\)$", specs)
            self.assertEqual({option: set(words.split()) for option, words in offered}, choices(text), command)

    def test_installed_copy_runs_the_main_job(self):
        self.tool("cmake", "--install", BINARY.parent, "--prefix", self.folder)
        pages = [f"man/man{page.suffix[1:]}/{page.name}" for page in (ROOT / "man").iterdir()]
        for path in (*pages, "dumpsleuth/schemas/report.schema.json", "bash-completion/completions/dumpsleuth",
                     "zsh/site-functions/_dumpsleuth"):
            self.assertTrue((self.folder / "share" / path).is_file(), path)
        self.assertIn("Deadlock (proven)", self.tool("bin/dumpsleuth", "analyze", *REFERENCE, status=1).stdout)


if __name__ == "__main__":
    unittest.main()
