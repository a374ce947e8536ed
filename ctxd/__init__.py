"""ctxd: what a colleague would read first to understand a function."""

__version__ = "0.3.0"
