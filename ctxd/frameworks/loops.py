"""Calls that a loop makes once for each row of a table, as in a table-driven test,
or that a helper makes once for each of its callers.

Each turn is read apart, so that the method of one row never meets the URL of another.
"""

from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.languages import facts
from ctxd.languages.facts import Ref

DEEPEST = 4  # of a loop's variable inside a call's arguments

_ITERATING = ("forEach", "map", "each")


def turns(call: Code) -> list[Code]:
    """The call as each turn makes it; just the call if it takes nothing from a table."""
    parts = [part for argument in call.arguments for part in _parts(argument, DEEPEST)]
    for variable in parts:
        if rows := _rows(variable):
            known = ((call.known or {}) | _known(parts, variable, row) for row in rows)
            return [Code(call.evaluator, call.table, call.ref, each) for each in known]
    return [call]


def for_each_caller(call: Code, argument: Code) -> list[Code]:
    """The call as each caller of its function makes it, if `argument` is a parameter of that."""
    if (helper := argument.taker) is None:
        return [call]
    evaluator = call.evaluator
    known = (
        {parameter: Code(evaluator, table, ref) for parameter, ref in given}
        for table, given in evaluator.inference.all_calls(helper)
    )
    return [Code(evaluator, call.table, call.ref, each) for each in known]


def texts_by_caller(text: Code) -> Iterator[tuple[Code, list[str]]]:
    """For a string that is made from a parameter, each caller's argument and what it comes to."""
    parameter = next((part for part in _parts(text.source, DEEPEST) if part.taker), None)
    if parameter is None or parameter.taker is None:
        return
    evaluator = text.evaluator
    for table, ref in evaluator.inference.all_arguments(parameter.taker, parameter.ref):
        given = Code(evaluator, table, ref)
        yield given, Code(evaluator, text.table, text.ref, {parameter.ref: given}).texts


def _parts(code: Code, depth: int) -> Iterator[Code]:
    """An expression and its operands, innermost first."""
    inner: list[Ref] = []
    match code.expression:
        case facts.Member(of=of) | facts.Part(of=of):
            inner = [of]
        case facts.Literal(holes=holes):
            inner = holes or []
        case facts.Call(arguments=arguments):
            inner = arguments
        case facts.Record(fields=fields):
            inner = list(fields.values())
    for ref in inner if depth else ():
        yield from _parts(code.at(ref), depth - 1)
    yield code


def _rows(variable: Code) -> list[Code]:
    match variable.expression:
        case facts.Element(of=of) | facts.Index(of=of, keys=[]):
            table = variable.at(of).source
        case facts.ParameterOf(position=0) | facts.Parameter(position=0):
            loop = _calling_back(variable)
            if loop.name not in _ITERATING or not loop.call:
                return []
            callee = loop.at(loop.call.callee)  # `rows.forEach(f)`, or `each(rows)(f)`
            table = (callee.argument(0) if callee.call else loop.receiver).source
        case _:
            return []
    if isinstance(table.expression, facts.Instance):
        return list(table.fields.values())
    return table.listed if isinstance(table.expression, facts.Builtin) else []


def _calling_back(parameter: Code) -> Code:
    """The call that is given the callback, or the test, which has a parameter."""
    expression, top = parameter.expression, parameter.table.file.top.table
    if isinstance(expression, facts.ParameterOf):
        if isinstance(expected := parameter.at(expression.function).expression, facts.Expected):
            return parameter.at(expected.call)
    elif isinstance(expression, facts.Parameter) and top.named("each"):
        test = facts.Defined(expression.scope)
        for ref, call in enumerate(top.expressions):
            if isinstance(call, facts.Call) and test in [
                top.expressions[a] for a in call.arguments
            ]:
                return Code(parameter.evaluator, top, ref)
    return parameter.at(facts.UNKNOWN)


def _known(parts: list[Code], variable: Code, row: Code) -> dict[Ref, Code]:
    known = {variable.ref: row}
    for part in parts:
        match part.expression:
            case facts.Parameter(position=position) if isinstance(row.expression, facts.Builtin):
                known[part.ref] = _item(row, position)  # a row that is a list fills them all
            case facts.Member(of=of, name=name) if of in known:
                known[part.ref] = known[of].field(name) or known[of].field(_position(part))
            case facts.Part(of=of, position=position) if of in known:
                known[part.ref] = _item(known[of], position)
    return {ref: value for ref, value in known.items() if value}


def _item(row: Code, position: int) -> Code:
    return next(iter(row.items[position:]), row.at(facts.UNKNOWN))


def _position(member: Code) -> str:
    """The key of a field in a struct literal that names none."""
    if (field := member.definition) and field.parent:
        names = [d.symbol.name for d in field.file.inside(field.parent)]
    else:
        records = (getattr(value, "record", None) for value in member.receiver.values)
        names = next((list(record.fields) for record in records if record), [])
    return str(names.index(member.name)) if member.name in names else ""
