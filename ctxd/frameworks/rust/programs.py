"""Where Rust's programs start."""

from ctxd.frameworks.programs import MainFunctions


class RustPrograms(MainFunctions):
    NAME = "main functions"
    SUFFIX = ".rs"
