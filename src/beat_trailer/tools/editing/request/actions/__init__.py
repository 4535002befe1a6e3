"""From a clause that asks for a change to its operations."""
