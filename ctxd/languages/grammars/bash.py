import tree_sitter_bash

from ctxd.languages.queries import QueryLowering


class Bash(QueryLowering):
    GRAMMAR = tree_sitter_bash.language
    QUERIES = ("bash.scm",)
    TEXT = {}  # any bare word is a string, so the whole file is checked as text
    RULES = {
        "variable": "variable_name",
        "comment": "comment",
        "statements": "compound_statement do_group",
    }
    LANDMARKS = {
        "branches": "if_statement elif_clause else_clause case_item",
        "loops": "for_statement while_statement",
    }
