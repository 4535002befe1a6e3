"""From the text of a request to its clauses. Nothing here knows the cut."""
