"""What is often written in a secret's place without being one.

Only a whole value is a stand-in. A generated key holds `$(`, `{x}` or `...` by chance.
"""

import re

from ctxd.redact.randomness import is_readable, is_scrambled, is_wordy

# The part of a value that is filled in later, or masked. A bare word may end inside one.
_GAP = re.compile(
    r"""
      \$\{[A-Z_][A-Z0-9_]*:[-=]?(?=[^?${}]+\}?$)                 # its default is a value like any
    | (?:\$\{\{|\{\{|\{%|<%) (?: [-=]?[ ].*?(?:\}\}|%[}>]|$) | [-=\w.$|()"' ]*(?:\}\}+|%>|$) )
    | (?:[$\#]\{|[$\\]\() [!@]?
      (?: (?:[A-Za-z_][\w.-]*|\d)? (?:[ :(\[/|?,][^{}]*)? [})] | [\w .:/(\[-]*$ )
    | %\(\w+\)[a-z]? | <[\w |./-]+> | \[REDACTED\]
    | \{ \w*+ (?:\.\w++|\[[\w'":]*\]|\([\w'".]*\))*+ (?:![rsa])? (?::[\w.]*)? \}
    | (?<![^\s:=/@])%[-+\#.\d]*[a-z@](?!\w)
    | \*{3,} | \.{3,} | … | •{2,} | [xX]{5,}
    """,
    re.VERBOSE,
)
_MASKED = re.compile(  # all but the ends of a token
    r"(?![A-Z][a-z]{3})[\w.-]{0,12}(?:\*{3,}|\.{3}|…|•{2,}|[xX]{5,})(?:[\w-]{0,4}|\.{3})"
)
_UNMISTAKABLE = re.compile(
    r"""
      ^(.)\1*$ | ^ENC[\[(].{8} | ^(?!base64)[a-z][\w+.-]*://
    | ^(?:arn|urn|env|file|vault|ssm|classpath|sha\d+):
    | ^\{\{resolve: | ^%env\( | ^@Microsoft\.KeyVault\( | ^projects/[\w-]+/secrets/
    | ^/(?:tmp|run|var)/ | ^\$(?:[A-Z_][A-Z0-9_]*|\d)$ | ^%[A-Z_][A-Z0-9_]*%$ | ^\d{4}-\d\d-\d\d
    # regular expressions
    | \[\^?(?:a-[zf]|A-[ZF]|0-9) | A-Z(?:a-z|0-9) | a-z(?:A-Z|0-9) | \(\?[=!]\.\*
    | \\[dswSW](?:[+*]\)|[+*]\\|\{\d+[,}]) | \[\^.{1,6}\][+*][)$/]
    """,
    re.VERBOSE,
)
_NOTATION = re.compile(
    r"""
    # a variable or a parameter
      ^\$[A-Za-z_][A-Za-z_.:]*$ | ^%[\w().:]+%$ | ^@[\w.-]+@$ | ^__\w+__$
    | ^[:@*&!][A-Za-z_.-]+$ | ^\[[\w ]+\]$ | ^\*[a-z]+[_-][\w-]+$
    # left for the reader to fill in
    | (?i:(?:^|[ _-])(?:your|placeholder|insert|replace)[ _-] | [ _-]here$
        | ^change[ _-]?(?:me|this)$)
    # addresses and paths
    | ^[A-Z]:\\[\w .\\-]*$
    | ^(?:~|\.\.?)?/[a-z_.-]*(?:/[\w.@:-]*)*$ | ^[a-z_][\w.-]*(?:/[a-z_.-]+\d?)+$
    | ^[\w ~$*:./\\-]*
      \.(?:pem|key|crt|jks|p12|pfx|txt|json|ya?ml|html?|md|[jt]sx?|py|go|sh|conf|env|png|svg)$
    | ^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}$
    # versions, colours and quantities
    | ^[~^<>=v]*\d+\.\d+(?:[.*+-][\w.*+-]*|[a-z]{1,5}\d*|%)?$ | ^(?:\#|0x)[0-9a-f]{2,8}(?:$|[ ;,])
    | ^\d+(?i:[kmgt]i?b?|[mnuµ]?s|[bdhwxy]|px|r?em|pt|th|st|nd|rd
        | (?:sec|second|min|minute|hr|hour|day|week|month|year|bit|byte|char|digit)s?)$
    # regular expressions
    | \[\^.*\] | \w-\w\] | \\[dswSW][+*{] | \(\?[:=!<Pi].*\) | \.[*+][?)$]
    # validation rules and flags
    | ^[a-z_]+(?::[\w,]+)?\|[a-z]{3}[a-z_]*(?:$|[|:]) | ^--?[a-z][a-z-]*=?$
    """,
    re.VERBOSE,
)
_COINED = re.compile(
    r"[A-Za-z]{3}[!@#$%^&*]?\d\d|\d\d[A-Za-z]{3}|\d[A-Za-z]+\d|[a-z]\d+[A-Za-z]{2}"
)
_SCRAPS = re.compile(r"[A-Za-z].*[A-Za-z0-9].*[A-Za-z0-9]")
_SYMBOL = re.compile(r"[!#$%^&*+~?]")


def is_stand_in(value: str) -> bool:
    """A placeholder, or the place or pattern of a secret."""
    if _UNMISTAKABLE.search(value) or _MASKED.fullmatch(value):
        return True
    if _NOTATION.search(value) and not is_scrambled(value):
        return True
    rest = _GAP.sub("", value)
    if rest == value or (is_scrambled(value) and _SCRAPS.search(rest) and not is_wordy(rest)):
        return False
    return not _is_more_than_a_frame(rest)


def is_template(value: str) -> bool:
    """Whether the value is made of gaps to fill in, with at most punctuation between them."""
    return bool(_GAP.match(value)) and not any(map(str.isalnum, _GAP.sub("", value)))


def _is_more_than_a_frame(rest: str) -> bool:
    """Around its gaps, a template has words and separators."""
    if is_scrambled(rest):
        return True
    if len(rest) < 6 or " " in rest or _NOTATION.search(rest):
        return False
    is_mixed = rest not in (rest.lower(), rest.upper()) and not is_readable(rest)
    return bool(_COINED.search(rest)) or is_mixed or (rest[0].isalpha() and _has_symbol(rest))


def _has_symbol(rest: str) -> bool:
    return bool(_SYMBOL.search(rest)) and "=" not in rest
