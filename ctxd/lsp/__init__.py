"""`ctxd lsp`: a pygls server whose handlers convert, ask the daemon, and convert back.

`stdio.serve` is the way in. This file imports nothing, because pygls takes longer to import than a
command takes to run.
"""
