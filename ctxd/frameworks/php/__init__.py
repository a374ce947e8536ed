"""Frameworks of PHP."""
