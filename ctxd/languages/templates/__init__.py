"""Files that hold markup with code in it.

Where that code is of a language with a grammar, as in Vue or ERB, a `Translated` file gathers it
into one `Script`, which maps back to the file's own lines. Where a template language has
expressions of its own, as Jinja has, a `Reader` turns them into facts directly.
"""
