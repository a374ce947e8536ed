"""What search knows of English, and of the words that programmers use for one another."""

from collections import defaultdict
from functools import cache, lru_cache

from ctxd.index.terms import stem

# Not looked up, unless the query has nothing else.
_FILLER = """
    a about actually am an and any are as at be because been being but by can could defined did do
    does doesn doing don done else for from had has have here how i if in instead into is isn it its
    itself just like may me might must my of on onto or our ours rather s shall should so some such
    t than that the their theirs them then there these they this those to us very via was we were
    what whats when where whether which while who whom whose why will with would you your
"""
# Everyday words, and those for code as such. That they are rare in code does not make them telling.
_VAGUE = """
    after again against all already also always another anyone anything around automatically away
    back before behind between both come different down each either even ever every few get give
    given go got happen keep know let long look made main make many more most much need never no
    nobody not now off once one only other out over own past people put real really same see
    someone something still sure take tell thing through too try turn two under until up use want
    way without work
    class code definition function handling implementation interface internals logic management
    mechanism method module operation pattern support system trait
"""
_ABBREVIATIONS = """
    acknowledge ack, address addr, allocate alloc, application app, argument arg, attribute attr,
    authenticate auth, authorize auth, boolean bool, buffer buf, calculate calc, callback cb,
    certificate cert, character char, column col, command cmd, compare cmp,
    configuration config cfg, connection conn, context ctx, current cur, database db, decrement dec,
    delimiter delim, descriptor desc, destination dest dst, development dev, dictionary dict,
    directory dir, document doc, duplicate dup, environment env, error err, evaluate eval,
    execute exec, expression expr, extension ext, format fmt, function func fn, generate gen,
    header hdr, hexadecimal hex, identifier id, image img, increment inc, index idx,
    information info, initialize init, integer int, language lang, length len, library lib,
    manager mgr, maximum max, memory mem, message msg, minimum min, number num, object obj,
    option opt, package pkg, packet pkt, parameter param, password passwd pwd, pointer ptr,
    position pos, previous prev, property prop, receive recv, reference ref, repository repo,
    representation repr, request req, response resp, separator sep, source src, specification spec,
    statement stmt, statistics stats, string str, synchronize sync, temporary temp tmp,
    transaction tx txn, utility util, value val, variable var, vector vec
"""
_SYNONYMS = """
    add append insert, allow permit, argument parameter, calculate compute, change modify update,
    check validate verify, choose pick select, clear reset, close shutdown, colour color,
    combine merge join, convert transform cast, copy clone duplicate, crash panic, create build,
    decrement decrease, delete remove drop discard evict, delimiter separator, detect guess infer,
    deserialize decode unmarshal, directory folder, equal identical, escape quote, execute run,
    expire timeout, fail error, find lookup search locate, free release, hide mask redact,
    increment increase, length size, limit max, load read fetch, login signin, notify emit publish,
    number count, parse decode, position offset, reject refuse deny, response reply respond,
    retry resend attempt, save store persist, send emit transmit, serialize encode marshal,
    show display render, skip ignore, sort order, split divide, stale outdated obsolete,
    start begin launch, stop abort cancel, traverse walk visit, unique distinct, wait delay sleep
"""

FILLER = frozenset(_FILLER.split())


def is_vague(word: str) -> bool:
    return stem(word) in _vague_stems()


def alike(word: str) -> list[str]:
    """Its abbreviations or what it abbreviates, and its near synonyms."""
    return _alike_by_stem().get(stem(word), [])


@lru_cache(maxsize=1024)
def root(word: str) -> str:
    """The start that a word shares with its other forms: "quer" for "query" and "queries"."""
    start = stem(word)
    while len(start) > 1 and not word.startswith(start):
        start = start[:-1]
    return start[:-1] if len(start) > 3 and start.endswith("i") else start


@cache
def _vague_stems() -> frozenset[str]:
    return frozenset(map(stem, _VAGUE.split()))


@cache
def _alike_by_stem() -> dict[str, list[str]]:
    others: dict[str, list[str]] = defaultdict(list)
    for group in map(str.split, f"{_ABBREVIATIONS},{_SYNONYMS}".split(",")):
        for word in group:
            others[stem(word)] += (other for other in group if other != word)
    return {key: list(dict.fromkeys(words)) for key, words in others.items()}
