"""Which language a `.h` file is in."""

import re

_CPP = (
    rb"^[ \t]*+(?:class \w|namespace\b|template ?<|(?:public|private|protected):|virtual \w"
    rb"|using (?:namespace |\w++ =)|(?:struct \w++ ?:|enum class) \w|\#include <\w++>)"
    rb"|::\w(?<=\w::\w)|\w ?& ?\w++[,)](?: ?;| const)|\) const\b"
    # A method in a struct. In C, parentheses there belong to a pointer or a macro.
    rb"|^[ \t]*+struct \w++\s*+\{[^{}()/]*?[\w*&] [*&]?[a-z]\w*+\((?!\*)"
)


def header_language(source: bytes) -> str:
    return "cpp" if re.search(_CPP, source, re.MULTILINE) else "c"
