"""The editor's open documents.

pygls's workspace is not used: it ends lines at form feeds, so edits land wrongly, and takes two
spellings of a URI for two files. ctxd asks for whole texts, which cannot drift, but applies ranges
from a client that sends them.
"""

import os
from contextlib import suppress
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
    """The params of didOpen, didChange, didSave and didClose."""

    text_document: _Sent
    content_changes: tuple[_Change, ...] = ()


class OpenDocuments:
    def __init__(self, root: Path, encoding: Encoding) -> None:
        self._texts: dict[str, str] = {}  # by the one URI that each file of the project has
        self._saved: dict[str, Path] = {}  # those with no unsaved edit
        self._root = root
        self._encoding = encoding

    def texts(self) -> dict[str, str]:
        """Without those whose file was deleted or renamed, which editors keep open for a while."""
        gone = {uri for uri, file in self._saved.items() if not os.path.exists(file)}
        return {uri: text for uri, text in self._texts.items() if uri not in gone}

    def change(self, event: DocumentEvent) -> None:
        uri = self._normalize(event.text_document.uri)
        if uri is None:
            return
        text = event.text_document.text
        if text is None:
            text = self._texts.get(uri)
        for change in event.content_changes:
            if change.range is None:
                text = change.text
            elif text is not None:
                text = replace(text, change.range, change.text, self._encoding)
        if text is None:
            return
        self._texts[uri], file = text, Path(uris.path_of(uri))
        self._saved.pop(uri, None)
        # A change may also be a revert, or the editor taking up what another program wrote.
        if os.path.isfile(file) and (not event.content_changes or _holds(file, text)):
            self._saved[uri] = file

    def close(self, uri: str) -> None:
        if known := self._normalize(uri):
            self._texts.pop(known, None)
            self._saved.pop(known, None)

    def _normalize(self, uri: str) -> str | None:
        """Editors report every buffer. A question about one from elsewhere gets the reason."""
        try:
            path = uris.inside(self._root, uris.path_of(uri))
        except CtxdError:
            return None
        return None if path is None else (self._root / path).as_uri()


def _holds(file: Path, text: str) -> bool:
    data = text.encode(errors="replace")
    with suppress(OSError):
        return file.stat().st_size == len(data) and file.read_bytes() == data
    return False
