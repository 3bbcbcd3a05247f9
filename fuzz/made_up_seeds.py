"""Seeds for what testdata/ has no file of, each made from a real thread dump."""

import bz2
import gzip
import html
import io
import json
import lzma
import re
import struct
import tarfile
import zipfile
from collections.abc import Iterator


def pages(dump: str) -> Iterator[bytes]:
    escaped = html.escape(dump)
    rows = "".join(f"<tr><td>{line}</td></tr>" for line in escaped.splitlines())
    yield f"<html><head><title>Threads</title></head><body><h1>Dump</h1><pre>{escaped}</pre></body></html>".encode()
    yield ("<div><p>" + escaped.replace("\t", "&nbsp;&#160;").replace("\n", "<br>\n") + "</p></div>").encode()
    yield f"<table class='result'>{rows}</table>".encode()


def travelled(dump: str) -> Iterator[bytes]:
    """As logs, editors and shells leave it."""
    lines = dump.splitlines()
    logged = [f"2026-01-02T03:04:05.{number:06}Z host app[7]: {line}" for number, line in enumerate(lines)]
    yield "\n".join(logged).encode()
    yield "\n".join(reversed(logged)).encode()
    yield "".join(f"\x1b[3{pod}mweb-{pod}  |\x1b[0m {line}\n" for line in lines for pod in (1, 2)).encode()
    yield "".join(json.dumps({"log": line + "\n", "stream": "stdout"}) + "\n" for line in lines).encode()
    yield json.dumps({"result": dump}).encode()
    yield "".join(f"> {line}\r\n" for line in lines).encode()
    yield dump.replace("\n", "#012").replace("\t", "#011").encode()
    yield re.sub(r'"(.*)"', r"“\1”", dump).replace("\t-", "\u00a0 –").encode()
    yield dump.encode("utf-16")


def packed(dump: bytes) -> Iterator[bytes]:
    yield gzip.compress(dump[:999], mtime=0) + gzip.compress(dump[999:], mtime=0)
    yield lzma.compress(dump)
    yield bz2.compress(dump)
    zipped, tarred = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        archive.writestr(zipfile.ZipInfo("a/threads.txt"), dump, zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo("threads.txt.gz"), gzip.compress(dump, mtime=0))
    yield zipped.getvalue()
    with tarfile.open(fileobj=tarred, mode="w") as tar:
        member = tarfile.TarInfo("bundle.zip")
        member.size = len(zipped.getvalue())
        tar.addfile(member, io.BytesIO(zipped.getvalue()))
    yield tarred.getvalue()


def _native_ids(dump: str) -> list[int]:
    return [int(number, 0) for number in re.findall(r" nid=(\w+)", dump)]


def top(dump: str, second: int) -> bytes:
    head = f"top - 11:38:{second:02} up 8 min\n\n  PID USER PR NI VIRT RES SHR S %CPU %MEM TIME+ COMMAND\n"
    rows = (f"{nid} app 20 0 8.1g 114976 29160 R 93.8 0.1 1:{second:02}.25 worker\n" for nid in _native_ids(dump))
    return (head + "".join(rows)).encode()


def busybox_top(dump: str) -> bytes:
    rows = (f"{nid} 0 app R N 5432m123% 1 49% {{worker}} java -jar app.jar\n" for nid in _native_ids(dump))
    return ("  PID  PPID USER STAT VSZ %VSZ CPU %CPU COMMAND\n" + "".join(rows)).encode()


def sample(dump: str, dump_file: str, second: int) -> bytes:
    """As `capture` writes it."""
    socket = {"kind": "socket", "direction": "read", "peer": "127.0.0.1:6379", "send_queue_bytes": 17}
    pipe = {"kind": "pipe", "direction": "write", "is_full": True, "stream": "stdout"}
    threads = [
        {"native_id": nid, "state": "S", "cpu_seconds": second * (nid % 2), "blocked_on": socket if nid % 3 else pipe}
        for nid in _native_ids(dump)
    ]
    collector = {"name": "G1", "full_collections": second, "full_seconds": second, "seconds_in_current_collection": 2}
    collector |= {f"{area}_{amount}_bytes": 1 << 28 for area in ("old", "metaspace") for amount in ("used", "max")}
    times = {"epoch_seconds": 1_700_000_000 + second, "uptime_seconds": 60 + second}
    facts = {"pid": 7, **times, "dump_file": dump_file, "collector": collector, "threads": threads}
    return json.dumps({"format": "dumpsleuth-process", "version": 1, **facts}, indent=0).encode()


def perf_data() -> bytes:
    """HotSpot's performance counters."""
    numbers = ["sun.os.hrt.frequency", "sun.rt.createVmBeginTime", "sun.gc.generation.1.space.0.used"]
    numbers += [f"sun.gc.collector.{n}.{name}" for n in (0, 1) for name in ("invocations", "time", "lastEntryTime")]
    entries = [(name, b"J", struct.pack("=q", 1000)) for name in numbers]
    entries += [("sun.gc.policy.name", b"B", b"ParScav:MSC\0"), ("java.rt.vmArgs", b"B", b"-XX:MaxMetaspaceSize=12m\0")]
    memory = b"\xca\xfe\xc0\xc0" + struct.pack("=20xI4x", 32)
    for name, kind, value in entries:
        start = 21 + len(name)
        memory += struct.pack("=II4xc3xI", start + len(value), 20, kind, start) + name.encode() + b"\0" + value
    return memory
