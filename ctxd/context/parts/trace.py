"""The project's code that a stack trace passed through.

A trace may come from another machine or an older version, so a file is found by the end of its
path, and a frame counts only if its function is still there.
"""

from collections.abc import Iterator

from ctxd.context.entries import Entry, Section, essential
from ctxd.context.focus import defined_in
from ctxd.context.frames import Frame, read_frames
from ctxd.context.quoting import definition_entry, site_entry
from ctxd.context.scene import Scene

MOST_FRAMES = 200
_SCRIPTS = ("javascript", "typescript", "tsx")
_DEPENDENCIES = ("/site-packages/", "/dist-packages/", "/node_modules/", "/lib/python", "/pkg/mod/")


def gather(scene: Scene) -> Section:
    texts = [scene.request.question, *(capture.text for capture in scene.request.captures)]
    # Recursion repeats a frame, and a Rust panic names its place before the trace does.
    frames = list({frame[:2]: frame for text in texts for frame in read_frames(text)}.values())
    entries = [entry for frame in frames[:MOST_FRAMES] for entry in _resolved(scene, frame)]
    for entry in entries:
        entry.stands_alone = True  # the order is what a trace says
    section = scene.section("trace", "Stack trace, innermost first", essential(entries, 5), 12)
    if unread := frames[MOST_FRAMES:]:
        section.notes.append(f"The trace's last {len(unread)} frames were not read.")
    if unmatched := len(frames) - len(unread) - len(entries):
        section.notes.append(f"{unmatched} of the trace's frames match no code in this project.")
    return section


def _resolved(scene: Scene, frame: Frame) -> Iterator[Entry]:
    for path in _files(scene, frame.path):
        in_range = 1 <= frame.line <= len(scene.snapshot.lines(path))
        around = scene.resolver.enclosing(path, frame.line) if in_range else []
        functions = [d for d in around if d.is_callable]
        named = [
            d
            for d in defined_in(scene.resolver, path)
            if d.symbol.name == frame.name and (d.is_callable or d.is_type)
        ]
        # JavaScript names a frame after the variable or property that held its function.
        name_agrees = not frame.name or any(d in around for d in named)
        if around and (name_agrees or (not named and around[0].language in _SCRIPTS)):
            yield site_entry(
                scene, (functions or around)[-1], "related", "in the trace", frame.line
            )
            return
        if named:
            nearest = min(named, key=lambda d: abs(d.symbol.line - frame.line))
            reason = f"in the trace, whose line {frame.line} is no longer in it"
            yield definition_entry(scene, nearest, "related", reason)
            return


def _files(scene: Scene, printed: str) -> list[str]:
    """The files whose path ends as the printed one does, the longest match first."""
    parts = printed.split("/")
    installed = any(folder in printed for folder in _DEPENDENCIES)
    # A container puts some folder of the project at /app, or at another such name.
    is_shallow = len(parts) == 1 or (len(parts) == 3 and not parts[0])
    found = []
    for path in filter(scene.allows, scene.snapshot.named(parts[-1])):
        ours = path.split("/")
        pairs = zip(reversed(ours), reversed(parts), strict=False)
        shared = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(ours), len(parts)))
        if shared >= 2 or (not installed and (is_shallow or len(ours) == 1)):
            found.append((-shared, len(ours), path))
    return [path for *_, path in sorted(found)]
