"""The tools that a model works with, defined once for BEAT's own agents and for MCP."""
