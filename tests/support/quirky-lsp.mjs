// A language server for which the word `bad` is an error. Like some real ones, it names no version, clears a closed
// file's diagnostics, and is silent when they are as before. `mute` keeps it from reporting, and `crash` ends it.
const reported = new Map();
let forbidden;
const waiting = [];

function send(message) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message });
  process.stdout.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

function report(uri, text) {
  if (!forbidden) return void waiting.push([uri, text]);
  if (text.includes("crash")) process.exit(3);
  if (text.includes("mute")) return;
  const diagnostics = text.split("\n").flatMap((words, line) => {
    const start = { line, character: words.indexOf(forbidden) };
    return start.character < 0 ? [] : [{ range: { start, end: start }, message: `Do not say ${forbidden}.` }];
  });
  if (reported.get(uri) === JSON.stringify(diagnostics)) return;
  reported.set(uri, JSON.stringify(diagnostics));
  send({ method: "textDocument/publishDiagnostics", params: { uri, diagnostics } });
}

function hear({ id, method, params, result }) {
  const uri = params?.textDocument?.uri;
  if (method === "initialize") send({ id, result: { capabilities: { textDocumentSync: 1 } } });
  else if (method === "initialized") {
    send({ id: "settings", method: "workspace/configuration", params: { items: [{ section: "words.forbidden" }] } });
  } else if (id === "settings") {
    [forbidden] = result;
    waiting.splice(0).forEach((it) => report(...it));
  } else if (method === "textDocument/didOpen") report(uri, params.textDocument.text);
  else if (method === "textDocument/didChange") report(uri, params.contentChanges[0].text);
  else if (method === "textDocument/didClose") {
    reported.delete(uri);
    send({ method: "textDocument/publishDiagnostics", params: { uri, diagnostics: [] } });
  } else if (id !== undefined) send({ id, error: { code: -32601, message: "Unknown method." } });
}

let unread = Buffer.alloc(0);
for await (const chunk of process.stdin) {
  unread = Buffer.concat([unread, chunk]);
  for (let header; (header = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString("latin1")));) {
    const end = header[0].length + Number(header[1]);
    if (unread.length < end) break;
    hear(JSON.parse(unread.subarray(header[0].length, end).toString()));
    unread = unread.subarray(end);
  }
}
