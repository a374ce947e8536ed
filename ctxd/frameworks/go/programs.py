"""Where Go's programs start."""

from ctxd.frameworks.programs import MainFunctions


class GoPrograms(MainFunctions):
    NAME = "main functions"
    SUFFIX = ".go"
