"""What a call on a value of unknown type is likely to run, judged by names alone."""

from collections import defaultdict
from collections.abc import Iterator

from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve.core import links
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, File, Table
from ctxd.resolve.core.mentions import Mention
from ctxd.resolve.core.values import Object

MOST_FILES = 12  # a name that more files define is too common to tell anything
MOST_CANDIDATES = 2


def guesses(evaluator: Evaluator, mentions: list[Mention]) -> Iterator[tuple[Mention, Definition]]:
    members = [m for m in mentions if type(m.written) is facts.Member]
    asked_of: dict[tuple[Table, facts.Ref], set[str]] = defaultdict(set)
    for mention in members:
        asked_of[_receiver(mention)].add(mention.written.name)
    for mention in members:
        name, file = mention.written.name, mention.table.file
        if not mention.call or file.rules.library.is_everyday(name) or mention.targets(evaluator):
            continue
        if links.is_open(evaluator, mention, []):
            methods = _original_methods(evaluator, name, file)
            likeliest = _best_fitting(evaluator, methods, asked_of[_receiver(mention)])
            if len(likeliest) <= MOST_CANDIDATES:
                yield from ((mention, method) for method in likeliest)


def _receiver(mention: Mention) -> tuple[Table, facts.Ref]:
    assert type(mention.written) is facts.Member
    return mention.table, mention.written.of or mention.ref


def _original_methods(evaluator: Evaluator, name: str, caller: File) -> list[Definition]:
    """The methods of a name, without those that override one of the others."""
    paths = [p for p in evaluator.files.defining(name) if p == caller.path or not is_test(p)]
    files = evaluator.files.each(paths if len(paths) <= MOST_FILES else (), caller)
    methods = [d for file in files for d in file.named(name) if d.symbol.kind == "method"]
    return [m for m in methods if len(methods) == 1 or not evaluator.overrides.overridden(m)]


def _best_fitting(
    evaluator: Evaluator, methods: list[Definition], names: set[str]
) -> list[Definition]:
    """Those whose types have the most of the members that the same value is asked for."""

    def fit(method: Definition) -> int:
        owner = evaluator.hierarchy.owner(method)
        if owner is None:
            return 0
        found = evaluator.members.definitions
        return sum(
            name in owner.detail.fields or bool(found(Object(owner), name)) for name in names
        )

    fits = {method: fit(method) if len(methods) > 1 else 0 for method in methods}
    return [method for method in methods if fits[method] == max(fits.values())]
