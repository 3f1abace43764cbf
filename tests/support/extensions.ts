// Real and quirky servers for the built-in agent, as definitions for its configuration.
import { join } from "node:path";
import { REPOSITORY } from "./programs";

const script = (...path: string[]) => [process.execPath, join(REPOSITORY, ...path)];

export const EVERYTHING = script("node_modules/@modelcontextprotocol/server-everything/dist/index.js");
export const PYRIGHT = [...script("node_modules/pyright/langserver.index.js"), "--stdio"];
export const TYPESCRIPT = [...script("node_modules/typescript/lib/tsc.js"), "--lsp", "--stdio"];
export const QUIRKY_MCP = script("tests/support/quirky-mcp.mjs");
export const QUIRKY_LSP = script("tests/support/quirky-lsp.mjs");

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  return `{ ${pairs(value).join(", ")} }`;
}

const pairs = (fields: object) => Object.entries(fields).map(([key, it]) => `${JSON.stringify(key)} = ${inline(it)}`);

/** A table of TOML. */
export const table = (name: string, fields: object) => `\n[${name}]\n${pairs(fields).join("\n")}\n`;

export const rule = (permission: string, pattern: string, action: string) => ({ permission, pattern, action });
