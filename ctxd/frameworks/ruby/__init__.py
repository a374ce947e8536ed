"""Frameworks of Ruby."""
