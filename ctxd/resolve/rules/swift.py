"""Swift."""

from ctxd.resolve.rules.class_based import ClassBased


class Swift(ClassBased):
    has_extensions = True
