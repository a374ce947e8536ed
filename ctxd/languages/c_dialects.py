"""Which language a `.h` or `.m` file is in."""

import re

_CPP = (
    rb"^[ \t]*+(?:class \w|namespace\b|template ?<|(?:public|private|protected):|virtual \w"
    rb"|using (?:namespace |\w++ =)|(?:struct \w++ ?:|enum class) \w|\#include <\w++>)"
    rb"|::\w(?<=\w::\w)|\w ?& ?\w++[,)](?: ?;| const)|\) const\b"
    # A method in a struct. In C, parentheses there belong to a pointer or a macro.
    rb"|^[ \t]*+struct \w++\s*+\{[^{}()/]*?[\w*&] [*&]?[a-z]\w*+\((?!\*)"
)
_OBJECTIVE_C = rb"^[ \t]*+(?:\#import|@(?:interface|implementation|protocol|import|class))\b"


def c_dialect(suffix: str, source: bytes) -> str:
    if re.search(_OBJECTIVE_C, source, re.MULTILINE):
        return "objc"
    if suffix == ".m":  # MATLAB has that suffix too
        return "objc" if b"#include" in source else "text"
    return "cpp" if re.search(_CPP, source, re.MULTILINE) else "c"
