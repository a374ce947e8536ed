"""Terraform."""

from ctxd.resolve.core.rules import Rules
from ctxd.resolve.modules.imports import TerraformModules


class Terraform(Rules):
    MODULES = TerraformModules
