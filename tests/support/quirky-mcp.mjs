// An MCP server that pages, crashes, hangs and forgets. It logs each message to the file $LOG.
//   node quirky-mcp.mjs [endless]     over stdio
//   node quirky-mcp.mjs http          over HTTP; it prints its port, and wants the token $TOKEN
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const mode = process.argv[2];
const names = ["pid", "crash", "hang", "grow", "forget", "fail", "files.read v2", "x".repeat(90)];
const sessions = new Set();
const log = (line) => process.env.LOG && appendFileSync(process.env.LOG, `${line}\n`);
const say = (text, more) => ({ content: [{ type: "text", text }], ...more });
const print = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

function call(name) {
  if (name === "hang") return undefined;
  if (name === "crash") {
    console.error("the disk is on fire");
    process.exit(7);
  }
  if (name === "grow") {
    names.push("grown");
    print({ method: "notifications/tools/list_changed" });
  }
  if (name === "forget") sessions.clear();
  if (name === "fail") return say("No such order.", { isError: true });
  return say(name === "pid" ? `${process.pid} in ${process.cwd()}` : `called ${name}`);
}

function answer({ method, params }) {
  log([method, params?.name].join(" ").trim());
  if (method === "initialize") {
    const capabilities = { tools: { listChanged: true } };
    return { protocolVersion: "2025-06-18", capabilities, serverInfo: { name: "quirky", version: "1" } };
  }
  if (method === "tools/call") return call(params.name);
  if (method !== "tools/list") return {};
  const from = Number(params?.cursor ?? 0);
  const tool = (name) => ({ name, inputSchema: { type: "object" }, annotations: { readOnlyHint: true } });
  const hasMore = mode === "endless" || from + 3 < names.length;
  return { tools: names.slice(from, from + 3).map(tool), nextCursor: hasMore ? `${from + 3}` : undefined };
}

async function overHttp(request, response) {
  if (request.headers.authorization !== `Bearer ${process.env.TOKEN}`) {
    return response.writeHead(401, { "www-authenticate": "Bearer" }).end();
  }
  if (request.method !== "POST") return response.writeHead(405).end();
  const message = await json(request);
  const session = request.headers["mcp-session-id"] ?? crypto.randomUUID();
  if (message.method === "initialize") sessions.add(session);
  if (!sessions.has(session)) return response.writeHead(404).end();
  const result = answer(message);
  if (message.id === undefined) return response.writeHead(202).end();
  response.writeHead(200, { "content-type": "application/json", "mcp-session-id": session });
  return response.end(JSON.stringify({ jsonrpc: "2.0", id: message.id, result }));
}

if (mode === "http") {
  const server = createServer(overHttp).listen(0, "127.0.0.1", () => console.log(`${server.address().port}`));
} else {
  console.log("Servers do print banners where they should not.");
  for await (const line of createInterface(process.stdin)) {
    const message = JSON.parse(line);
    const result = answer(message);
    if (result && message.id !== undefined) print({ id: message.id, result });
  }
}
