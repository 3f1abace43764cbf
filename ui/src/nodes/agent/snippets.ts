// The configuration that connects an MCP client to an Agent node.

import type { Endpoint } from "../../ipc/generated";

export type Protocol = "http" | "stdio";

export function snippet(protocol: Protocol, { url, token, bridge }: Endpoint): string {
  const server =
    protocol === "http"
      ? { type: "http", url, headers: { Authorization: `Bearer ${token}` } }
      : { command: bridge, args: ["mcp"], env: { PATCHBAY_MCP_URL: url, PATCHBAY_MCP_TOKEN: token } };
  return JSON.stringify({ mcpServers: { patchbay: server } }, null, 2);
}

/** For the screen, which may be shared or photographed. */
export const masked = (endpoint: Endpoint): Endpoint => ({ ...endpoint, token: "••••••••" });
