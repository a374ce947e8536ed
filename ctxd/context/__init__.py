"""Choose, fit and render what a colleague would read to understand a piece of code.

A target becomes a focus; each part of the recipe gathers candidates around it; fitting picks how
much of each to show; rendering writes the Markdown that a model gets.
"""

from ctxd.context.areas import find_subject
from ctxd.context.focus import find_focus
from ctxd.context.pack import build_pack, stream_pack
from ctxd.context.parts.trace import innermost_frame
from ctxd.context.request import (
    DEFAULT_MAX_CHARS,
    DEFAULT_RECIPE,
    Area,
    Branch,
    CapturedText,
    Depth,
    FocusKind,
    PackRequest,
    Part,
    Recipe,
    Target,
)
from ctxd.context.targets import find_target
from ctxd.traces.frames import has_stack_trace

__all__ = [
    "DEFAULT_MAX_CHARS",
    "DEFAULT_RECIPE",
    "Area",
    "Branch",
    "CapturedText",
    "Depth",
    "FocusKind",
    "PackRequest",
    "Part",
    "Recipe",
    "Target",
    "build_pack",
    "find_focus",
    "find_subject",
    "find_target",
    "has_stack_trace",
    "innermost_frame",
    "stream_pack",
]
