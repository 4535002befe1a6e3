"""The MCP server: a shell over `beat_trailer.api` for the user's own assistant (docs/mcp.md)."""
