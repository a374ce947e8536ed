"""The editor's open documents.

pygls's workspace is not used: it ends lines at form feeds, so edits land wrongly, and takes two
spellings of a URI for two files. ctxd asks for whole texts, which cannot drift, but applies ranges
from a client that sends them.
"""

from pathlib import Path

from msgspec import Struct

from ctxd.errors import CtxdError
from ctxd.wire import uris
from ctxd.wire.params import Params
from ctxd.wire.positions import Encoding, Range, TextDocument, replace


class _Sent(TextDocument):
    text: str | None = None


class _Change(Struct):
    text: str
    range: Range | None = None


class DocumentEvent(Params):
    """The params of didOpen, didChange and didClose."""

    text_document: _Sent
    content_changes: tuple[_Change, ...] = ()


class OpenDocuments:
    def __init__(self, root: Path, encoding: Encoding) -> None:
        self.texts: dict[str, str] = {}  # by the one URI that each file of the project has
        self._root = root
        self._encoding = encoding

    def change(self, event: DocumentEvent) -> None:
        uri = self._normalize(event.text_document.uri)
        if uri is None:
            return
        text = event.text_document.text
        if text is None:
            text = self.texts.get(uri)
        for change in event.content_changes:
            if change.range is None:
                text = change.text
            elif text is not None:
                text = replace(text, change.range, change.text, self._encoding)
        if text is not None:
            self.texts[uri] = text

    def close(self, uri: str) -> None:
        if known := self._normalize(uri):
            self.texts.pop(known, None)

    def _normalize(self, uri: str) -> str | None:
        """Editors report every buffer. A question about one from elsewhere gets the reason."""
        try:
            path = uris.inside(self._root, uris.path_of(uri))
        except CtxdError:
            return None
        return None if path is None else (self._root / path).as_uri()
