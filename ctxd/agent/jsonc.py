"""Edits to a JSON file that leave every other byte as it was: comments, order and layout.

Settings files allow comments and trailing commas, as JavaScript does, so its grammar reads them.
What is added goes first in its object or array, where it needs no change to any other line.
"""

import json
import re
from collections.abc import Callable, Sequence
from typing import Any

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

Path = Sequence[str]


class Malformed(Exception):
    pass


class JsoncFile:
    def __init__(self, data: bytes) -> None:
        self.data = data if data.strip() else b"{}\n"
        self._newline = "\r\n" if b"\r\n" in data else "\n"
        indented = re.search(rb'^([ \t]+)"', data, re.MULTILINE)
        self._step = indented[1].decode() if indented else "  "

    def keys(self) -> list[str]:
        return [_key(pair) for pair in _items(self._root())]

    def has_comments(self) -> bool:
        return bool(re.search(rb"/[/*]", re.sub(rb'"(?:[^"\\]|\\.)*"', b"", self.data)))

    def put(self, path: Path, value: Any) -> None:
        """An object is merged into one that is there, so that a user's additions stay."""
        node, missing = self._descend(path)
        if missing:
            for key in reversed(missing[1:]):
                value = {key: value}
            self._insert(node, f"{json.dumps(missing[0])}: ", value)
        elif isinstance(value, dict):
            for key, inner in value.items():
                self.put([*path, key], inner)
        elif not _equals(node, value):
            self._splice(node.start_byte, node.end_byte, self._spelled(value, self._margin(node)))

    def elements(self, path: Path) -> list[str]:
        """The text of each element of an array."""
        return [_text(item) for item in self._elements(path)]

    def add(self, path: Path, element: Any) -> None:
        """Put an element in an array."""
        node, missing = self._descend(path)
        if missing:
            self.put(path, [element])
        else:
            self._insert(node, "", element)

    def discard(self, path: Path, chosen: Callable[[str], bool]) -> None:
        """Take elements out of an array, and with the last of them the array."""
        while doomed := [item for item in self._elements(path) if chosen(_text(item))]:
            self._cut(doomed[0])
            self._prune(path)

    def remove(self, path: Path) -> None:
        """Take a member out, and with it the objects that it leaves empty."""
        node, missing = self._descend(path)
        if not missing and node.parent:
            self._cut(node.parent)
            self._prune(path[:-1])

    def _prune(self, path: Path) -> None:
        if path and not self._descend(path)[0].named_children:
            self.remove(path)

    def _root(self) -> Node:
        # In brackets, braces are an object and not a block. `_splice` allows for the first.
        parser = Parser(Language(tree_sitter_javascript.language()))
        program = parser.parse(b"(" + self.data + b"\n)").root_node
        values = [
            value for statement in _items(program) for b in _items(statement) for value in _items(b)
        ]
        if program.has_error or [value.type for value in values] != ["object"]:
            raise Malformed("it is not a valid JSON object")
        return values[0]

    def _descend(self, path: Path) -> tuple[Node, Path]:
        """The deepest value on the path, and the keys that are missing below it."""
        node = self._root()
        for depth, key in enumerate(path):
            if node.type != "object":
                raise Malformed(f"its {'.'.join(path[:depth])} is not an object")
            pairs = [pair for pair in _items(node) if _key(pair) == key]
            if not pairs:
                return node, path[depth:]
            node = _items(pairs[-1])[-1]
        return node, ()

    def _elements(self, path: Path) -> list[Node]:
        node, missing = self._descend(path)
        if not missing and node.type != "array":
            raise Malformed(f"its {'.'.join(path)} is not an array")
        return [] if missing else _items(node)

    def _insert(self, container: Node, label: str, value: Any) -> None:
        items, outer = _items(container), self._margin(container)
        apart = items and items[0].start_point.row > container.start_point.row
        margin = self._margin(items[0]) if apart else outer + self._step
        text = self._newline + margin + label + self._spelled(value, margin) + "," * bool(items)
        if container.start_point.row == container.end_point.row and not items:
            text += self._newline + outer
        opener = container.children[0]
        remark = opener.next_sibling
        if remark and remark.type == "comment" and remark.start_point.row == opener.end_point.row:
            opener = remark
        at = opener.start_byte + len((opener.text or b"").rstrip())
        self._splice(at, at, text)

    def _cut(self, item: Node) -> None:
        container = item.parent
        assert container is not None
        tokens = [child for child in container.children if child.type != "comment"]
        before, after = tokens[tokens.index(item) - 1], tokens[tokens.index(item) + 1]
        if len(container.named_children) == 1:
            self._splice(tokens[0].end_byte, tokens[-1].start_byte, "")
            return
        # From the end backwards, so that the earlier offsets hold.
        if after.type == ",":
            self._splice(after.start_byte, after.end_byte, "")
        start = len(self.data[: item.start_byte - 1].rstrip()) + 1
        follows_comment = item.prev_sibling and item.prev_sibling.type == "comment"
        ends_line = re.match(rb"[ \t]*\r?\n", self.data[item.end_byte - 1 :])
        self._splice(
            item.start_byte if follows_comment and not ends_line else start, item.end_byte, ""
        )
        if after.type != "," and before.type == ",":
            self._splice(before.start_byte, before.end_byte, "")

    def _margin(self, node: Node) -> str:
        line = self.data.split(b"\n")[node.start_point.row]
        return line[: len(line) - len(line.lstrip())].decode()

    def _spelled(self, value: Any, margin: str) -> str:
        return json.dumps(value, indent=self._step).replace("\n", self._newline + margin)

    def _splice(self, start: int, end: int, text: str) -> None:
        self.data = self.data[: start - 1] + text.encode() + self.data[end - 1 :]


def _items(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _key(pair: Node) -> str:
    if pair.type != "pair":
        raise Malformed("it is not a valid JSON object")
    key = _text(pair.children[0])
    try:
        return str(json.loads(key))
    except ValueError:  # bare, or in single quotes
        return key.strip("\"'")


def _equals(node: Node, value: Any) -> bool:
    try:
        return bool(json.loads(_text(node)) == value)
    except ValueError:  # it has comments
        return False
