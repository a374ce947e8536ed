"""JavaScript and TypeScript: every `node_modules` in the project, and pnpm's store."""

import msgspec

from ctxd.libraries.host import derived, listing, read_text, real
from ctxd.libraries.stores import Ecosystem, Release, Store

_FOLDER = "node_modules/"
_NOT_READ = (
    "Packages of Yarn's Plug'n'Play are not read: "
    "set `nodeLinker: node-modules` in `.yarnrc.yml`, and install again"
)
_PNPM_STORES = (
    "$PNPM_HOME/store",
    "$XDG_DATA_HOME/pnpm/store",
    "~/.local/share/pnpm/store",
    "~/Library/pnpm/store",
    "$LOCALAPPDATA/pnpm/store",
)


class Node(Ecosystem):
    SOURCES = (".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx", ".vue", ".svelte")
    MARKERS = ("package.json",)

    def stores(self, folder: str) -> list[Store]:
        """The first stands for the root, so that an import can search each folder above a file."""
        if folder:
            return []
        linked = [*self.host.user_folders(*_PNPM_STORES), *self.host.allowed]
        return [_Modules(str(n), place) for n, place in enumerate([self.host.root, *linked])]

    def describe(self, folder: str, stores: list[Store]) -> list[str]:
        place = f"{self.host.root}/{folder}".rstrip("/")
        found = [f"{place}/node_modules"] * ("node_modules" in listing(place))
        return found + [_NOT_READ] * self._has_plug_n_play(folder)

    def why_missing(self, folder: str) -> str:
        while folder and not self._has_plug_n_play(folder):
            folder = folder.rpartition("/")[0]
        return f"{_NOT_READ}." if self._has_plug_n_play(folder) else ""

    def _has_plug_n_play(self, folder: str) -> bool:
        return not {".pnp.cjs", ".pnp.js"}.isdisjoint(listing(f"{self.host.root}/{folder}"))


class _Manifest(msgspec.Struct):
    version: str = ""


class _Modules(Store):
    def holds(self, path: str) -> bool:
        return f"/{_FOLDER}" in f"/{path}/"

    def install_folders(self) -> list[str]:
        return [self.folder, f"{self.folder}/node_modules"]

    def shown(self, path: str) -> str:
        return f"/{path}".rpartition(f"/{_FOLDER}")[2]

    def paths_shown_as(self, shown: str) -> list[str]:
        linked = real(f"{self.folder}/{_FOLDER}{shown}") if "\0" not in shown else ""
        return [shown, linked.removeprefix(f"{self.folder}/")]

    def release(self, path: str) -> Release:
        shown = self.shown(path)
        package = "/".join(shown.split("/")[: 2 if shown.startswith("@") else 1])
        manifest = f"{path.removesuffix(shown)}{package}/package.json"
        return Release(package, derived(self.folder, manifest, _version))


def _version(folder: str, path: str) -> str:
    try:
        return msgspec.json.decode(read_text(folder, path), type=_Manifest).version
    except (msgspec.DecodeError, RecursionError):
        return ""
