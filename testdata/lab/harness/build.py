"""Turns a scenario into jars and classes, both cached by the contents of their sources."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from harness.scenario import LAB, Scenario
from harness.tools import CACHE, debian_program, filling, jdk_bin, run, say


def digest(files: Iterable[Path], *words: str) -> str:
    contents = [file.read_bytes() for file in files]
    return hashlib.sha256(repr((contents, words)).encode()).hexdigest()[:16]


def libraries(scenario: Scenario) -> Path:
    """A folder of the module's dependencies, at the scenario's versions."""
    pom = LAB / scenario.module / "pom.xml"
    versions = [f"-D{library}.version={version}" for library, version in sorted(scenario.versions.items())]
    folder = CACHE / "libraries" / f"{scenario.module}-{digest([pom], *versions)}"
    with filling(folder) as missing:
        if missing and "<dependency>" in pom.read_text():
            say(f"Fetching the libraries of {scenario.name} with Maven")
            maven = debian_program("mvn", "maven")
            run(maven, "-B", "-q", "-f", pom, *versions, f"-DoutputDirectory={folder}", "dependency:copy-dependencies")
    return folder


def classes(scenario: Scenario) -> Path:
    """Compiles only what the main class uses, so one module can serve several JDKs and library versions."""
    jars = libraries(scenario)
    roots = [LAB / module / "src/main/java" for module in (scenario.module, "support")]
    sources = sorted(source for root in roots for source in root.rglob("*.java"))
    folder = CACHE / "classes" / digest(sources, scenario.main, jars.name, str(scenario.jdk))
    with filling(folder) as missing:
        if missing:
            main = roots[0] / f"{scenario.main.replace('.', '/')}.java"
            paths = ["-cp", f"{jars}/*", "-sourcepath", ":".join(map(str, roots)), "-d", str(folder)]
            options = ["-J-XX:TieredStopAtLevel=1", "-g", "-parameters", "-proc:none", "-encoding", "UTF-8"]
            run(jdk_bin(scenario.jdk) / "javac", *options, *paths, main, roots[1] / "lab/Launcher.java")
    return folder
