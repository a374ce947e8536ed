"""The one way in: read, decode, parse, redact, and only then take facts and passages.

Nothing that leaves here has seen a secret, so nothing further on needs to know about them.
"""

from functools import partial

import msgspec
import zstandard

from ctxd import languages, platform
from ctxd.index import names, passages
from ctxd.index.gaps import gap_reason
from ctxd.index.jobs import Content, Job, Outcome, Policy, digest_of
from ctxd.languages import notebook
from ctxd.workspace import defaults, editorconfig, files, text

_compress = zstandard.ZstdCompressor(level=1, write_checksum=True).compress


def ingest(job: Job) -> Outcome:
    stamp = files.UNKNOWN
    try:
        data = job.data
        if data is None:
            status = files.status_of(job.policy.root, job.path)
            if status is None:
                return Outcome(gone=True)
            stamp = files.settled_stamp(status)
            _check_size(status.st_size, job.policy)
            data = files.read(job.policy.root, job.path, job.policy.max_file_bytes)
        source, reading, unread = _source(job, data)
    except files.Skip as skip:
        return Outcome(stamp, skipped=skip.reason)
    except FileNotFoundError:
        return Outcome(gone=True)
    except OSError as error:
        lasting = platform.lasts_until_changed(error)
        return Outcome(stamp if lasting else files.UNKNOWN, skipped=files.why_unreadable(error))
    digest = digest_of(source)
    if digest == job.known and reading is None:
        return Outcome(stamp, digest)
    content = _content(job, source, unread)
    content.reading = reading
    return Outcome(stamp, digest, content)


def _check_size(size: int, policy: Policy) -> None:
    if size > policy.max_file_bytes:
        raise files.Skip(
            f"it has {size:,} bytes, over `max_file_bytes` = {policy.max_file_bytes:,} (.mcpconfig)"
        )


def _source(job: Job, data: bytes) -> tuple[bytes, text.Reading | None, set[int]]:
    """The text as UTF-8, how it was read if not as that, and the lines that could not be."""
    _check_size(len(data), job.policy)
    stated = job.encoding or editorconfig.charset_of(job.policy.root, job.path)
    decoded, reading = text.read(data, stated)
    if defaults.looks_binary(decoded):
        raise files.Skip(defaults.NOT_TEXT)
    source = decoded.encode(errors="replace")
    if defaults.looks_minified(job.path, source):
        raise files.Skip(defaults.MINIFIED)
    if job.path.lower().endswith(notebook.SUFFIX):
        source = notebook.as_script(source)
        decoded = source.decode()
    return source, None if reading == text.Reading() else reading, text.unread_lines(decoded)


def _content(job: Job, source: bytes, unread: set[int]) -> Content:
    unparsed = job.unparsed or languages.why_no_parser(job.path)
    parse = (
        languages.parse_as_text if unparsed else partial(languages.parse, is_library=job.is_library)
    )
    parsed = parse(job.path, source)
    source, redactions = job.policy.redactor().redact(source, job.path, parsed.text_at)
    if redactions:
        parsed = parse(job.path, source)
    facts = parsed.facts()
    if unread:  # only now, so that the code on those lines still counts
        source = text.withhold(source.decode(errors="replace"), unread).encode()
        for symbol in facts.symbols:
            if symbol.kind in ("section", "block") and symbol.line - 1 in unread:
                symbol.name = text.WITHHELD  # such a name is the line's text
    packed_facts = _compress(msgspec.msgpack.encode(facts))
    row = names.row((symbol.name for symbol in facts.symbols), parsed.mentions)
    packed_names = _compress(row.encode("latin-1"))
    unparsed = unparsed or gap_reason(facts.gaps)
    content = Content(
        facts.language, _compress(source), packed_facts, redactions, unparsed, packed_names
    )
    if job.to_store:
        content.names = row
        content.passages = passages.cut(job.path, source.decode(errors="replace"), facts)
    return content
