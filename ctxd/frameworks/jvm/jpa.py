"""Spring Data's repositories, JPA's entity manager, and the callbacks of entities."""

from ctxd.frameworks.annotated import type_names
from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import names
from ctxd.frameworks.repositories import RepositoryFramework, by_method
from ctxd.resolve import Definition

_CALLBACKS = by_method(
    {
        "PrePersist PostPersist": "persist",
        "PrePersist PostPersist PreUpdate PostUpdate": "save saveAll saveAndFlush merge",
        "PreRemove PostRemove": "delete deleteById deleteAll deleteAllById remove",
        "PostLoad": "findById findAll findAllById findOne find",
    }
)


class Jpa(RepositoryFramework):
    NAME = "JPA"
    PACKAGES = names("jakarta.persistence javax.persistence")
    MARKS = frozenset(name for annotations in _CALLBACKS.values() for name in annotations)
    WORDS = frozenset(_CALLBACKS)
    REPOSITORIES = names(
        "Repository CrudRepository ListCrudRepository PagingAndSortingRepository JpaRepository "
        "ListPagingAndSortingRepository JpaSpecificationExecutor QuerydslPredicateExecutor "
        "MongoRepository ElasticsearchRepository Neo4jRepository CassandraRepository "
        "ReactiveCrudRepository ReactiveMongoRepository R2dbcRepository CoroutineCrudRepository"
    )
    RESULTS = by_method(
        {
            "": "save saveAndFlush insert getOne getById getReferenceById findByIdOrNull "
            "find getReference merge",
            "Optional": "findById findOne",
            "List": "findAll findAllById saveAll saveAllAndFlush",
        }
    )
    CALLS = frozenset(RESULTS)
    CALLBACKS = _CALLBACKS

    def entity(self, call: Code) -> Definition | None:
        if "EntityManager" in type_names(call.receiver):
            return self.class_of(call.argument(0))
        return super().entity(call)

    def containers(self, call: Code) -> list[str]:
        kind = call.receiver.kind
        bases = {base.name for base in self.bases(kind)} if kind else set()
        if any(name.startswith(("Reactive", "R2dbc")) for name in bases):
            return ["Flux" if self.RESULTS[call.name] == ["List"] else "Mono"]
        is_nullable = "CoroutineCrudRepository" in bases and call.name == "findById"
        return [] if is_nullable else self.RESULTS[call.name]

    def listeners(self, entity: Definition) -> list[Definition]:
        lists = (a for d in self.lineage(entity) for a in self.annotations(d, {"EntityListeners"}))
        named = (item for found in lists for item in found.argument(0, "value").listed)
        return list(filter(None, map(self.class_of, named)))
