"""Bash."""

from ctxd.resolve.core.rules import Rules
from ctxd.resolve.modules.packages import ShellModules


class Bash(Rules):
    MODULES = ShellModules
