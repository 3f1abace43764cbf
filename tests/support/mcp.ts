// An agent: the official MCP client, over either transport.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { expect } from "vitest";
import { program } from "./programs";

export async function connect({ url, token }, transport = "http") {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    transport === "http"
      ? new StreamableHTTPClientTransport(new URL(url), {
          requestInit: { headers: { Authorization: `Bearer ${token}` } },
        })
      : new StdioClientTransport({
          command: program("patchbay"),
          args: ["mcp"],
          env: { PATCHBAY_MCP_URL: url, PATCHBAY_MCP_TOKEN: token },
        }),
  );
  const call = async (name, args, isError) => {
    const result = await client.callTool({ name, arguments: args });
    expect(result.isError, `${name}: ${JSON.stringify(result.structuredContent)}`).toBe(isError);
    expect(JSON.parse(result.content[0].text)).toEqual(result.structuredContent);
    return result.structuredContent;
  };
  return {
    client,
    /** The result of a call that must succeed. */
    ok: (name, args = {}) => call(name, args, false),
    /** The error of a call that must fail. */
    refused: (name, args = {}) => call(name, args, true),
  };
}
