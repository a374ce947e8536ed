"""What a call on a value of unknown type is likely to run, judged by names alone."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from ctxd.languages import facts
from ctxd.languages.paths import is_test
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Definition, File, Table
from ctxd.resolve.core.mentions import Mention
from ctxd.resolve.core.values import Object

MOST_FILES = 12  # a name that more files define is too common to tell anything
MOST_CANDIDATES = 2
SHORTEST_WORD = 4  # a shorter one is part of too many names

Test = Callable[[Mention], bool]


def guesses(
    evaluator: Evaluator, mentions: list[Mention], is_unresolved: Test
) -> Iterator[tuple[Mention, Definition]]:
    for mention, asked in _open_calls(mentions, is_unresolved):
        name, file = mention.written.name, mention.table.file
        if not file.rules.library.is_everyday(name):
            likeliest = _best_fitting(evaluator, _original_methods(evaluator, name, file), asked)
            if len(likeliest) <= MOST_CANDIDATES:
                yield from ((mention, method) for method in likeliest)


def library_guesses(
    evaluator: Evaluator, mentions: list[Mention], is_unresolved: Test
) -> Iterator[tuple[Mention, Definition]]:
    """Among the packages that the file imports, and only where one method stands out."""
    for mention, asked in _open_calls(mentions, is_unresolved):
        name, file = mention.written.name, mention.table.file
        packages, libraries = (
            file.rules.modules.imported_packages(file),
            evaluator.files.sources.libraries,
        )
        owners = [owner for package in packages for owner in libraries.declaring(package, name)]
        if not owners:
            continue
        word = _receiver_word(mention)
        named_so = [(owner, path) for owner, path in owners if word and word in owner.lower()]
        if not named_so and (file.rules.library.is_everyday(name)):
            continue
        owners = named_so or owners
        methods = [
            method
            for owner, path in (owners if len(owners) <= MOST_FILES else ())
            if (declaring := evaluator.files.get(path))
            for method in declaring.named(name)
            if method.symbol.owner == owner
        ]
        overridden = evaluator.overrides.overridden
        originals = [m for m in methods if len(methods) == 1 or not {*overridden(m)} & {*methods}]
        likeliest = _best_fitting(evaluator, originals, asked)
        exact = [method for method in likeliest if method.symbol.owner.lower() == word]
        if len({method.symbol.owner for method in exact or likeliest}) == 1:
            yield mention, (exact or likeliest)[-1]


def _receiver_word(mention: Mention) -> str:
    """The last word of what the receiver is called: "template" for `get_template(name).render`."""
    table, ref = _receiver(mention)
    expression = table.expressions[table.head(ref)]
    if type(expression) is facts.Either:
        expression = table.expressions[table.head(expression.options[-1])]
    name = expression.name if isinstance(expression, facts.Name | facts.Member) else ""
    if type(expression) is facts.Parameter:
        function = table.file.definition(expression.scope).function
        name = "".join(function.names[expression.position :][:1]) if function else ""
    word = name.lower().rpartition("_")[2]
    return word if len(word) >= SHORTEST_WORD and name != mention.written.name else ""


def _open_calls(mentions: list[Mention], is_unresolved: Test) -> Iterator[tuple[Mention, set[str]]]:
    """The calls on values of unknown type, each with all that the same value is asked for."""
    members = [m for m in mentions if type(m.written) is facts.Member]
    asked_of: dict[tuple[Table, facts.Ref], set[str]] = defaultdict(set)
    for mention in members:
        asked_of[_receiver(mention)].add(mention.written.name)
    for mention in members:
        if mention.call and is_unresolved(mention):
            yield mention, asked_of[_receiver(mention)]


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
