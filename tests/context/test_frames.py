from hypothesis import given, settings
from hypothesis import strategies as st

from ctxd.context.frames import Frame, read_frames

QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)

NAMES = st.from_regex(r"[a-z_][a-zA-Z_]{0,8}", fullmatch=True)
FOLDERS = st.sampled_from(["", "src/", "/srv/my app/", "C:/work/é/", "a.b/@c/", "at /"])
FORMATS = {
    "py": '  File "{path}", line {line}, in {name}\n    pass',
    "js": "    at Cart.{name} ({path}:{line}:7)",
    "go": "main.(*Cart).{name}(0x1)\n\t{path}:{line} +0x1d",
    "rs": "   3: shop::{name}\n             at {path}:{line}:5",
}
PIECES = [
    *('File "', '", line ', ", in ", "at ", " (", ")", ":", "12", "a.py", "a.go", "A.java", "a.b."),
    *("\n", "\t", " ", "\x1b[31m", "\0", "file:", "%ff", "panicked at ", "❯ ", "::", "٣", "1: "),
]


@QUICK
@given(
    st.sampled_from(list(FORMATS)),
    st.lists(st.tuples(FOLDERS, NAMES, st.integers(1, 99_999)), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_printed_trace_gives_its_frames_back(language, calls, line_end):
    frames = [Frame(f"{folder}{name}.{language}", line, name) for folder, name, line in calls]
    printed = frames[::-1] if language == "py" else frames
    text = "\n".join(FORMATS[language].format(**frame._asdict()) for frame in printed)
    assert read_frames(f"It failed\n{text}\n".replace("\n", line_end)) == frames


@QUICK
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40))
def test_any_text_gives_only_well_formed_frames(pieces):
    for frame in read_frames("".join(pieces)):
        assert frame.line >= 0
        assert "\n" not in frame.path + frame.name
