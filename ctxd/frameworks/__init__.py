"""The links that frameworks make: routes, hooks, events, templates, models and more.

A framework is a small module that only states facts, through `framework.Framework`. It recognises
its library by the names that code imports, so nothing needs to be installed. Joining those facts,
such as a URL with its route or an event with its handlers, is written once, in `Application`.
"""

from ctxd.frameworks.application import Application, EntryPoint
from ctxd.frameworks.catalog import Plan, plan, plugins, read
from ctxd.frameworks.statements import AnyStatement, Edge, Request

__all__ = [
    "AnyStatement",
    "Application",
    "Edge",
    "EntryPoint",
    "Plan",
    "Request",
    "plan",
    "plugins",
    "read",
]
