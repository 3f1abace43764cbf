//! What users plug into the built-in agent: MCP servers, language servers and tools of their own.
