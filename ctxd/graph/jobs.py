"""What the daemon and the graph's workers say to each other."""

from msgspec import Struct

from ctxd.index.jobs import Policy
from ctxd.libraries import Setup


class Plan(Struct, tag=True):
    """Take in what the index has changed, and say what has to be resolved."""


class Resolve(Struct, tag=True):
    revision: int  # of the index; the work is dropped if that has moved on
    paths: list[str]
    give_up: bool = False  # leave these files to the requests that need them


class Order(Struct):
    job: Plan | Resolve
    libraries: Setup
    policy: Policy


class Report(Struct):
    batches: list[Resolve] = []
    revision: int = 0
    files: int = 0  # that have code
    is_outdated: bool = False
    failure: str = ""
    is_damaged: bool = False
