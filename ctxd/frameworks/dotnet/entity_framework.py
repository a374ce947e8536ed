"""Entity Framework's queries, the configuration of entities, and what runs when they are saved."""

from collections.abc import Iterator

from ctxd.frameworks.annotated import calling_back, chain, lambda_result, type_names
from ctxd.frameworks.code import Code
from ctxd.frameworks.dotnet.shared import DotNetFramework
from ctxd.frameworks.framework import names
from ctxd.frameworks.statements import Edge
from ctxd.frameworks.wiring import Attached
from ctxd.languages import facts
from ctxd.resolve import Definition, span_key
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Foreign, Value, Values, union

# The standard LINQ methods are the language's own rules.
_QUERIES = names(
    "ThenInclude AsSplitQuery AsSingleQuery AsTracking AsNoTrackingWithIdentityResolution TagWith "
    "IgnoreQueryFilters IgnoreAutoIncludes FromSql FromSqlRaw FromSqlInterpolated AsAsyncEnumerable"
)
_TRACKS = names("Add AddAsync Attach Update Remove Entry")
_CONFIGURES = names("Property HasKey HasIndex HasOne HasMany OwnsOne OwnsMany Ignore Navigation")
_SAVES = names("SaveChanges SaveChangesAsync")


class EntityFramework(DotNetFramework):
    NAME = "Entity Framework"
    MARKS = names("DbContext DbSet")
    WORDS = names("EntityTypeBuilder ModelBuilder")
    CALLS = _QUERIES | _TRACKS

    def result(self, table: Table, call: facts.Ref) -> Values:
        code = Code(self.evaluator, table, call)
        found = [v for v in code.receiver.values if isinstance(v, Foreign) and v.arguments]
        if code.name in _QUERIES:
            return [*found]
        return [Foreign("EntityEntry", v.arguments) for v in found if v.name == "DbSet"]

    def member(self, of: Value, name: str) -> Values:
        if name == "Entity" and isinstance(of, Foreign) and of.name == "EntityEntry":
            return union(of.arguments)
        return []

    def read(self, file: File) -> Iterator[Edge]:
        for call in self.calls(file, _CONFIGURES) if "/Migrations/" not in file.path else ():
            entity = self._configured(call.receiver)
            name = lambda_result(call.argument(0)).name or call.argument(0).text
            # An inherited field is shared with entities that store it differently.
            for field in entity.children(name) if entity else ():
                lines = span_key(file.path, *self._statement(call))
                why = "how it is stored"
                yield Edge(file.path, call.line, "schema", field.key, lines, why)

    def _configured(self, builder: Code) -> Definition | None:
        """The entity of an `EntityTypeBuilder<T>`, or of `Entity<T>()` and its lambda."""
        if "EntityTypeBuilder" in type_names(builder):
            return self.held_type(builder)
        source = calling_back(builder) or builder.source
        named = [t for link in chain(source) if link.name == "Entity" for t in link.type_arguments]
        return named[0].kind if named else None

    def _statement(self, call: Code) -> tuple[int, int]:
        """The lines of the innermost statement that holds a call."""
        landmarks = call.table.host.detail.landmarks or facts.Landmarks()
        first = max((n for n in landmarks.statements if n <= call.line), default=call.line)
        extents = dict(zip(landmarks.extents[::2], landmarks.extents[1::2], strict=True))
        return first, max(call.line, extents.get(first, first))


class SaveInterceptors(DotNetFramework):
    NAME = "Entity Framework: interceptors"
    MARKS = SHARED = names("SaveChangesInterceptor ISaveChangesInterceptor")
    WORDS = _SAVES

    def read(self, file: File) -> Iterator[Edge]:
        for call in self.calls(file, _SAVES):
            for hook in self.shared_hooks(file):
                if hook.hook.symbol.name.endswith("Async") == call.name.endswith("Async"):
                    key = hook.hook.key
                    yield Edge(file.path, call.line, "hook", call.holder, key, hook.why, True)

    def attached_in(self, file: File) -> Iterator[Attached]:
        stages = names("SavingChanges SavingChangesAsync SavedChanges SavedChangesAsync")
        for kind in (kind for kind in self.types(file) if self.inherits(kind, self.SHARED)):
            for method in self.methods_named(kind, stages):
                yield Attached.itself(method, "an interceptor that runs when it saves")
