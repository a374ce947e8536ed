"""C#."""

from ctxd.resolve.rules.class_based import ClassBased


class CSharp(ClassBased):
    pass
