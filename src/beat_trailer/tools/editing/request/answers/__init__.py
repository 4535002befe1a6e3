"""Answers to questions about the cut and the film. None of them changes anything."""
