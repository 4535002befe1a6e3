"""Stills that stand for a trailer."""
