"""TypeORM's repositories, query builders and entity managers, and the listeners of entities."""

from collections.abc import Iterator

from ctxd.frameworks.annotated import chain, type_names
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.repositories import RepositoryFramework, by_method
from ctxd.resolve import Definition

_CALLBACKS = by_method(
    {
        "BeforeInsert AfterInsert BeforeUpdate AfterUpdate": "save",
        "BeforeRemove AfterRemove": "remove",
        "BeforeSoftRemove AfterSoftRemove": "softRemove",
        "AfterLoad": "find findBy findOne findOneBy findOneOrFail findOneByOrFail getOne getMany",
    }
)
_FROM_QUERY = names("getOne getOneOrFail getMany")


class TypeOrm(RepositoryFramework):
    NAME = "TypeORM"
    PACKAGES = names("typeorm")
    MARKS = frozenset(name for decorators in _CALLBACKS.values() for name in decorators) | {
        "EventSubscriber"
    }
    WORDS = frozenset(_CALLBACKS)
    REPOSITORIES = names("Repository TreeRepository MongoRepository")
    RESULTS = by_method(
        {
            "": "create merge",
            "Repository": "getRepository getTreeRepository",
            "Promise": "save remove softRemove preload findOne findOneBy findOneById findOneOrFail "
            "findOneByOrFail getOne getOneOrFail",
            "Promise list": "find findBy findByIds getMany",
        }
    )
    CALLS = frozenset(RESULTS)
    CALLBACKS = _CALLBACKS

    def entity(self, call: Code) -> Definition | None:
        if call.name in _FROM_QUERY:
            links = chain(call)
            links = [*chain(links[0].receiver.source), *links]
            start = next((link for link in links if link.name == "createQueryBuilder"), None)
            return self.entity(start) if start else None
        if call.name.endswith("Repository") or "EntityManager" in type_names(call.receiver):
            return call.argument(0).kind
        kind = call.receiver.kind
        if kind and self.inherits(kind, {"BaseEntity"}) and self.annotation(kind, {"Entity"}):
            return kind
        return super().entity(call)

    def containers(self, call: Code) -> list[str]:
        is_for_many = call.name in ("save", "create") and "list" in type_names(call.argument(0))
        return [*self.RESULTS[call.name], *(["list"] if is_for_many else [])]

    def callbacks(self, entity: Definition, call: Code) -> Iterator[tuple[Definition, str]]:
        yield from super().callbacks(entity, call)
        events = {name[0].lower() + name[1:] for name in _CALLBACKS[call.name]}
        for file in self.mentioning(entity.file, "EventSubscriber", entity.symbol.name):
            for kind in self.types(file):
                if self.type_given_to(kind, {"EntitySubscriberInterface"}) is entity:
                    yield from ((d, d.symbol.name) for d in self.methods_named(kind, events))
