"""Each module here is one reason to rank a passage higher or lower.

Its `apply` gives candidates points or factors, under the names that `--why` prints.
`ranking` has the order in which they run.
"""
