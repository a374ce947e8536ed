"""The code that a stack trace passed through."""

from collections.abc import Iterator
from itertools import chain, pairwise

from ctxd import graph
from ctxd.context.entries import Entry, Section, at_most, essential
from ctxd.context.quoting import definition_entry, site_entry
from ctxd.context.request import Target
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.errors import NotFound
from ctxd.index.snapshot import Snapshot
from ctxd.traces.frames import KNOWN, Frame, read_frames
from ctxd.traces.places import DEPENDENCIES, files_of, places_of

MOST_FRAMES = 200
MOST_OF_LIBRARIES = 4
UNREADABLE = f"No stack trace could be read in the text. ctxd reads those of {KNOWN}."


def innermost_frame(snapshot: Snapshot, trace: str) -> Target:
    """The project's code that was running last."""
    frames, resolver = read_frames(trace), graph.resolver(snapshot)
    if not frames:
        raise NotFound(UNREADABLE, "Give the whole trace, or name a target.")
    for frame in dict.fromkeys(frames):
        snapshot.check_cancelled()
        for found, line in places_of(resolver, frame, files_of(resolver, frame.path)):
            name = "" if line else found.symbol.name
            return Target(found.path, line or found.symbol.line, name=name)
    raise NotFound(
        f"None of the trace's {len(frames)} frames matches code in this project.",
        "Check that it comes from this project, or name a target.",
    )


def gather(scene: Scene) -> Section:
    texts = [scene.request.question, *(capture.text for capture in scene.request.captures)]
    # Recursion repeats a frame, and a Rust panic names its place before the trace does.
    read = (frame for text in texts for frame in read_frames(text))
    frames = list({(frame.path, frame.line or frame.name): frame for frame in read}.values())
    entries = [entry for frame in frames[:MOST_FRAMES] for entry in _resolved(scene, frame)]
    for entry in entries:
        entry.stands_alone = True  # the order is what a trace says
    essential([entry for entry in entries if entry.role != "library"], 5)
    theirs = _telling_of_libraries(entries)
    telling = [entry for entry in entries if entry.role != "library" or entry in theirs]
    at_least = 12 + len(theirs)
    section = scene.section("trace", "Stack trace, innermost first", telling, at_least)
    section.surplus += [entry for entry in entries if entry not in telling]
    if not frames and "\n" in scene.request.question.strip():
        section.notes.append(UNREADABLE)
    if unread := frames[MOST_FRAMES:]:
        section.notes.append(f"The trace's last {len(unread)} frames were not read.")
    if unmatched := len(frames) - len(unread) - len(entries):
        section.notes.append(f"{unmatched} of the trace's frames match no code in this project.")
    return section


def _telling_of_libraries(entries: list[Entry]) -> list[Entry]:
    """Where it failed, and where the project called into a library. The others are only named."""
    entered = (inner for inner, outer in pairwise(entries) if outer.role != "library")
    found = [entry for entry in (*entries[:1], *entered) if entry.role == "library"]
    return [at_most(Size.OUTLINE, entry) for entry in found[:MOST_OF_LIBRARIES]]


def _resolved(scene: Scene, frame: Frame) -> Iterator[Entry]:
    paths = chain(
        files_of(scene.resolver, frame.path), _installed_files(scene.snapshot, frame.path)
    )
    for found, line in places_of(scene.resolver, frame, filter(scene.allows, paths)):
        if line:
            yield site_entry(scene, found, "related", "in the trace", line)
        else:
            moved = f", whose line {frame.line} is no longer in it" if frame.line else ""
            yield definition_entry(scene, found, "related", f"in the trace{moved}")


def _installed_files(snapshot: Snapshot, printed: str) -> Iterator[str]:
    is_installed = any(folder in printed for folder in DEPENDENCIES)
    if is_installed and (path := snapshot.libraries.ending_like(printed, snapshot)):
        yield path
