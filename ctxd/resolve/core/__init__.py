"""The evaluator and its values. It names no language: `core.rules.Rules` says what one may change.

Invariant: what an expression stands for does not depend on what was asked before. Where a bound
cuts the values short, they include `OTHERS`, and so nothing is ruled out by them.
"""
