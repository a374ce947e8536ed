"""ctxd's own stubs: what a language's containers, promises and callbacks do with their types."""

import os

from ctxd.libraries.host import real
from ctxd.libraries.installed import BUNDLED
from ctxd.libraries.stores import Ecosystem, Store

_STUBS = real(os.path.join(os.path.dirname(__file__), "stubs"))


class Bundled(Ecosystem):
    SOURCES = ("",)

    def stores(self, folder: str) -> list[Store]:
        return [] if folder else [Store(BUNDLED, _STUBS, is_standard=True)]
