"""PHP."""

from ctxd.resolve.rules.class_based import ClassBased


class Php(ClassBased):
    has_implicit_this = False
    has_overloads = False
    has_methods_apart = True
