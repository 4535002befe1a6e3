"""Carrying out operations on a cut. `apply.apply` is the way in."""
