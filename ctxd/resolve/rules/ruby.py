"""Ruby."""

from ctxd.resolve.rules.class_based import ClassBased


class Ruby(ClassBased):
    has_overloads = False
