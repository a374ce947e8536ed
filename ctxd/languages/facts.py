"""The small expression language that every grammar is lowered to, and that the resolver reads.

Code is a flat table of expressions, each naming its operands by their place in the table. Local
variables are gone by then: a use of one is the expression that it holds. What is left says where
names are mentioned, how values flow into them, and what literals they are given, so that no later
layer has to read the text again. Columns count UTF-8 bytes from 0.

Each outermost definition has its own table, so a question decodes only the code it touches.
Definitions inside a function share that function's table, because they can see its locals.
"""

from msgspec import Struct, msgpack

Ref = int
UNKNOWN: Ref = 0
FILE = -1  # stands for the file itself where a symbol's index is expected
UNWRITTEN = 0  # the line of a name that is only implied
# What a mention does with its name. LOCAL calls a variable, which may hold its namesake.
# OPERATOR calls a method through a sign, so it counts among its references but names nothing.
READ, WRITE, IMPORT, LOCAL, OPERATOR = range(5)
OPERATOR = 8  # calls a method without spelling out a name, as `a[b]` does
HOLE = "\0"  # stands in a literal's text for each value that is put into it
CONSTRUCTOR = "<init>"
SUBSCRIPT = "[]"  # the member that is called, where the type of a key chooses among overloads
GUARD = "TypeGuard"  # the result of a function that tells whether its argument is of some type
DEFAULT_EXPORT = "default"
COMPANION = "Companion"  # among a type's exports, the object that holds its static members
RECEIVER = -1  # the position of `this` among a callback's parameters
# Among the mentions of a file that declares extensions. Unsaved text is searched for it as it is.
EXTENDS = "."
# Names that a template only implies
PASSED = "Passed__"  # goes before the name of a variable that whoever renders it gives it
OWNER = "this"  # among those variables, the component whose members it names
INCLUDES = "includes__"  # is called with another template's name, and the variables for it
LISTENS = "listens__"  # is called with a component, one of its events, and a handler


class Expression(Struct, array_like=True, omit_defaults=True, gc=False):
    pass


class Unknown(Expression, tag=0):
    pass


class Name(Expression, tag=1):
    name: str
    line: int
    column: int
    scope: int  # the innermost symbol around it
    usage: int = READ
    arity: int | None = None  # where only a type can stand, how many arguments it is given
    receivers: Ref = UNKNOWN  # what it may be a member of, before the types around it


class Member(Expression, tag=2):
    of: Ref
    name: str
    line: int
    column: int
    usage: int = READ
    assigned: Ref = UNKNOWN  # the value that a write gives it
    arity: int | None = None  # as for a name


class Call(Expression, tag=3):
    """Directly follows its callee in the table if that is a name or a member."""

    callee: Ref
    arguments: list[Ref]
    counted: bool = True  # false if there may be more arguments, as with a spread
    keywords: dict[str, Ref] | None = None
    types: list[Ref] | None = None  # its type arguments, if they are written


class Index(Expression, tag=4):
    """A subscript of a value, or a type given its arguments."""

    of: Ref
    keys: list[Ref]


class Import(Expression, tag=5):
    module: str


class Defined(Expression, tag=6):
    symbol: int


class This(Expression, tag=7):
    scope: int


class Super(Expression, tag=8):
    """A value without the members that its type defines itself."""

    of: Ref


class Instance(Expression, tag=9):
    of: Ref
    fields: dict[str, Ref] | None = None  # what a literal of the type holds, by key or by position
    given: Ref = UNKNOWN  # the first value of a variable of the type, or what a function returns


class TypeOf(Expression, tag=10):
    of: Ref


class Builtin(Expression, tag=11):
    """A value of one of the language's own types, such as a list of some element."""

    name: str
    arguments: list[Ref] = []


class Either(Expression, tag=12):
    options: list[Ref]


class Element(Expression, tag=13):
    """What a loop over the value yields."""

    of: Ref


class Part(Expression, tag=14):
    """One part of a tuple."""

    of: Ref
    position: int


class Unwrap(Expression, tag=15):
    """What is inside a promise, an option or a result."""

    of: Ref


class Function(Expression, tag=16):
    parameters: list[Ref]  # without the receiver
    returns: Ref = UNKNOWN
    required: int = 0
    variadic: bool = False
    names: list[str] = []  # of the parameters; "*" before one ends those that go by position
    decorators: dict[int, list[Ref]] | None = None  # of the parameters, by position
    lines: tuple[int, int] = (UNWRITTEN, UNWRITTEN)  # first and last, as a lambda has no symbol
    receiver: Ref = UNKNOWN  # what an extension is called on
    generics: list[str] | None = None  # the names of its type parameters


class Record(Expression, tag=17):
    fields: dict[str, Ref]


class TypeParameter(Expression, tag=18):
    name: str
    bounds: list[Ref]


class Expected(Expression, tag=19):
    """The type that a call's callee declares for one of its arguments."""

    call: Ref
    position: int
    keyword: str = ""


class ParameterOf(Expression, tag=20):
    """What a callback of some expected type is called with."""

    function: Ref
    position: int


class Narrowed(Expression, tag=21):
    """A value that has passed a test: a type, or the call of a function that may be a guard."""

    value: Ref
    test: Ref


class Refined(Expression, tag=31):
    """A declared type, or the value itself where the type leaves out what it holds."""

    declared: Ref
    value: Ref


class Parameter(Expression, tag=22):
    """A parameter with no declared type, which takes the types of what calls pass to it."""

    scope: int
    position: int
    default: Ref = UNKNOWN


class Literal(Expression, tag=23):
    """A short string without its quotes, or a truth value."""

    type_name: str
    text: str
    line: int
    holes: list[Ref] | None = None  # one for each HOLE in the text


class Conditional(Expression, tag=24):
    """One of two values, as a condition holds or not in a default build."""

    condition: Ref
    value: Ref
    otherwise: Ref = UNKNOWN


AnyExpression = (
    Unknown
    | Name
    | Member
    | Call
    | Index
    | Import
    | Defined
    | This
    | Super
    | Instance
    | TypeOf
    | Builtin
    | Either
    | Element
    | Part
    | Unwrap
    | Function
    | Record
    | TypeParameter
    | Expected
    | ParameterOf
    | Narrowed
    | Refined
    | Parameter
    | Literal
    | Conditional
)


class Landmarks(Struct, array_like=True, gc=False):
    """The lines at which things of each sort begin."""

    statements: list[int] = []
    raises: list[int] = []
    catches: list[int] = []
    branches: list[int] = []  # each `if`, `else` and `case`
    loops: list[int] = []
    returns: list[int] = []
    cleanups: list[int] = []  # as with `finally`
    comments: list[int] = []  # between statements
    extents: list[int] = []  # first and last line, in pairs, of those that take several lines


class Detail(Struct, omit_defaults=True, gc=False):
    """What the resolver knows of one symbol, or of a file's top level."""

    host: int  # the symbol whose table the refs below point into
    table: list[AnyExpression] = []
    landmarks: Landmarks | None = None
    value: Ref = UNKNOWN
    bases: list[Ref] = []
    static_bases: list[Ref] = []  # their members are the type's own, and not its instances'
    decorators: list[Ref] = []  # annotations and attributes too
    receiver: Ref = UNKNOWN  # the type that an extension, or a method outside its type, belongs to
    generics: list[str] = []
    aliases: dict[str, Ref] = {}  # imports and type parameters
    modules: dict[str, Ref] = {}  # declared here, and named apart from all else
    wildcards: list[Ref] = []  # modules and types all of whose names are in scope
    exports: dict[str, Ref] = {}  # names that only importers see
    reexports: list[Ref] = []  # modules all of whose names importers see
    fields: dict[str, list[tuple[int, Ref]]] = {}  # undeclared, with each value's host
    labels: dict[Ref, str] = {}  # the variables that hold untyped values, as hints to their types
    package: str = ""
    includes: list[str] = []  # the stems of the files that it reads in
    is_private: bool = False  # to its file; for a file, that importing is the only way in
    is_dormant: bool = False  # left out of a default build
    is_macro: bool = False  # so it belongs to no scope around it
    is_property: bool = False
    is_static: bool = False  # a member of the type itself, which may have a namesake that is not
    is_public: bool = False  # said only of C#, whose public methods may be routes
    is_abstract: bool = False  # likewise, of a class
    is_signature: bool = False  # has no body
    is_partial: bool = False  # a type that other declarations add to


def caseless(name: str) -> str:
    """The word by which the index finds all spellings of a name whose case does not count."""
    return f"~{name.lower()}"


encode = msgpack.Encoder().encode
decode = msgpack.Decoder(Detail).decode
