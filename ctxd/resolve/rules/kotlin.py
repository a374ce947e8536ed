"""Kotlin."""

from ctxd.resolve.rules.class_based import ClassBased


class Kotlin(ClassBased):
    pass
