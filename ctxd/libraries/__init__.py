"""Installed packages: further roots, found with no set-up, and only ever read.

Invariants: nothing is run, listed ahead of need or watched. A repository can name a package, but
it leads only inside its own root, or into a folder that the user's environment gives.
"""

from ctxd.libraries.host import Setup
from ctxd.libraries.installed import Libraries, Origin, Source

__all__ = ["Libraries", "Origin", "Setup", "Source"]
