"""Filling a cut's gaps: the takes that could, what each is worth, and where words go."""
