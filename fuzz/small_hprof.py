"""Turns a heap.json into an hprof of the same few objects, since a real one is far too large to mutate."""

import struct
from typing import Any

OBJECT, DOUBLE, BYTE, LONG = 2, 7, 8, 11
STRING, BYTES = "java.lang.String", "byte[]"
FIRST_ID = 0x7_0000_0000

Json = dict[str, Any]


def type_of(value: object) -> int:
    return LONG if isinstance(value, int) else DOUBLE if isinstance(value, float) else OBJECT


def record(tag: int, body: bytes) -> bytes:
    return struct.pack(">BII", tag, 0, len(body)) + body


class Writer:
    def __init__(self, heap: Json) -> None:
        self.classes: Json = {BYTES: {}, **heap["classes"], STRING: {"fields": ["value"]}}
        self.serials = {name: serial for serial, name in enumerate(self.classes, 1)}
        # A field that no object gives a value is left out, which keeps the dump small.
        self.types = {
            name: type_of(value) for one in heap["objects"].values() for name, value in one.get("fields", {}).items()
        } | {"value": OBJECT}
        self.ids: dict[tuple[str, str], bytes] = {}
        self.records: list[bytes] = []
        self.objects: list[bytes] = []

    def id_of(self, name: str | None, kind: str = "object") -> bytes:
        if name is None:
            return bytes(8)
        return self.ids.setdefault((kind, name), (FIRST_ID + 8 * len(self.ids)).to_bytes(8, "big"))

    def symbol(self, text: str) -> bytes:
        if ("symbol", text) not in self.ids:
            self.records.append(record(0x01, self.id_of(text, "symbol") + text.encode()))
        return self.id_of(text, "symbol")

    def serial(self, name: str) -> int:
        if ("loaded", name) not in self.ids:
            self.id_of(name, "loaded")
            plain = name.partition("#")[0].replace(".", "/")
            internal = "[B" if name == BYTES else f"[L{plain[:-2]};" if plain.endswith("[]") else plain
            serial = self.serials.setdefault(name, len(self.serials) + 1)
            body = struct.pack(">I8sI8s", serial, self.id_of(name, "class"), 0, self.symbol(internal))
            self.records.append(record(0x02, body))
        return self.serials[name]

    def fields(self, name: str) -> list[str]:
        return [field for field in self.classes[name].get("fields", []) if field in self.types]

    def value(self, value: Any, wanted: int) -> bytes:
        if value is None or type_of(value) != wanted:
            return bytes(8)
        if isinstance(value, dict):
            return self.add_string(f"text {value['text']}", value["text"])
        return self.id_of(value) if wanted == OBJECT else struct.pack(">q" if wanted == LONG else ">d", value)

    def add_string(self, name: str, text: str) -> bytes:
        if ("bytes", name) not in self.ids:
            latin = text.encode("latin-1", "replace")
            self.objects.append(struct.pack(">B8sIIB", 0x23, self.id_of(name, "bytes"), 0, len(latin), BYTE) + latin)
            self.add_instance(name, STRING, self.id_of(name, "bytes"))
        return self.id_of(name)

    def add_instance(self, name: str, class_name: str, body: bytes) -> None:
        head = struct.pack(">B8sI8sI", 0x21, self.id_of(name), 0, self.id_of(class_name, "class"), len(body))
        self.objects.append(head + body)

    def add_class(self, name: str, facts: Json) -> None:
        self.serial(name)
        statics = [
            self.symbol(field) + bytes([type_of(value)]) + self.value(value, type_of(value))
            for field, value in facts.get("statics", {}).items()
        ]
        fields = [self.symbol(field) + bytes([self.types[field]]) for field in self.fields(name)]
        head = struct.pack(">B8sI8s46x", 0x20, self.id_of(name, "class"), 0, self.id_of(facts.get("super"), "class"))
        lists = [struct.pack(">H", len(part)) + b"".join(part) for part in (statics, fields)]
        self.objects.insert(0, head + b"".join(lists))

    def add_object(self, name: str, facts: Json) -> None:
        class_name = facts.get("class", "")
        if "text" in facts:
            self.add_string(name, facts["text"])
        elif class_name.endswith("[]"):
            elements = [self.id_of(element) for element in facts.get("elements", [])]
            head = struct.pack(">B8sII8s", 0x22, self.id_of(name), 0, len(elements), self.id_of(class_name, "class"))
            self.objects.append(head + b"".join(elements))
        elif class_name:
            body, owner = b"", class_name
            while owner is not None:
                for field in self.fields(owner):
                    body += self.value(facts.get("fields", {}).get(field), self.types[field])
                owner = self.classes[owner].get("super")
            self.add_instance(name, class_name, body)

    def add_stack(self, serial: int, frames: list[list[Any]]) -> None:
        for frame in frames:
            if ("frame", str(frame)) not in self.ids:
                class_name, method, file, line = frame
                names = self.symbol(method) + self.symbol("()V") + self.symbol(file)
                place = struct.pack(">Ii", self.serial(class_name), line)
                self.records.append(record(0x04, self.id_of(str(frame), "frame") + names + place))
        frame_ids = b"".join(self.id_of(str(frame), "frame") for frame in frames)
        self.records.append(record(0x05, struct.pack(">III", serial, serial, len(frames)) + frame_ids))

    def add_thread(self, serial: int, thread: Json, stacks: list[Any]) -> None:
        self.add_stack(serial, stacks[thread["stack"]] if "stack" in thread else [])
        self.objects.append(struct.pack(">B8sII", 0x08, self.id_of(thread["object"]), serial, serial))
        for frame, local in thread.get("locals", []):
            self.objects.append(struct.pack(">B8sIi", 0x03, self.id_of(local), serial, frame))


def hprof_of(heap: Json) -> bytes:
    writer = Writer(heap)
    for name, facts in writer.classes.items():
        writer.add_class(name, facts)
    for name, facts in heap["objects"].items():
        writer.add_object(name, facts)
    for serial, thread in enumerate(heap["threads"], 1):
        writer.add_thread(serial, thread, heap["stacks"])
    header = b"JAVA PROFILE 1.0.2\0" + struct.pack(">IQ", 8, heap.get("time_ms", 0))
    return header + b"".join(writer.records) + record(0x1C, b"".join(writer.objects)) + record(0x2C, b"")
