"""The map of one file: its outline, who uses it, and what it uses."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.survey.maps import purposes
from ctxd.survey.maps.data import Map, Place, Share
from ctxd.survey.maps.region import Region
from ctxd.survey.maps.usage import path_of


def map_file(region: Region) -> Map:
    path, usage = region.path, region.usage
    keys = [key for key in usage.users if path_of(key) == path]
    taken = Counter(user for key in keys for user in usage.users[key])
    needed = Counter(path_of(key) for key, users in usage.users.items() if path in users)
    users = [user for user, used in usage.used_files.items() if path in used]
    shares = [Share(user, 1, usage.first_lines[user, path]) for user in users]
    shares.sort(key=lambda share: (-taken[share.path], share.path))
    used = sorted(usage.used_files[path], key=lambda file: (-needed[file], file))
    return Map(
        kind="file",
        path=path,
        purpose=purposes.of_file(region.snapshot, path, purposes.LONG),
        languages={region.languages[path]: 1},
        entries=region.entries,
        outline=_outline(region),
        used_by=[share for share in shares if not is_test(share.path)],
        tests=[share for share in shares if is_test(share.path)],
        uses=[Share(file, 1) for file in used],
    )


def _outline(region: Region) -> list[Place]:
    top, usage = region.walk.definition(f"{region.path}\n"), region.usage
    assert top
    inside = defaultdict[int, list[Definition]](list)
    for definition in top.file.inside(top):
        inside[definition.symbol.parent].append(definition)

    def held(holder: Definition) -> Iterator[Definition]:
        for found in inside[holder.index]:
            is_wrapper = found.symbol.kind in ("namespace", "extension") and inside[found.index]
            yield from held(found) if is_wrapper else [found]

    def places(holder: Definition) -> list[Place]:
        listed = []
        for found in sorted(held(holder), key=lambda d: -usage.own_uses[d.key]):
            users = sum(not is_test(user) for user in usage.users.get(found.key, ()))
            listed.append(place := region.place(found, users))
            place.members = [] if found.is_callable else places(found)
        return sorted(listed, key=lambda place: -place.users)

    return places(top)
