// A window's view of a terminal, without the window: the same frames, fed to headless xterm.js.
import { once } from "node:events";
import headless from "@xterm/headless";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";

/** The text of the active buffer, as `pty/read` gives it. */
export function textOf(terminal) {
  const buffer = terminal.buffer.active;
  const lines = [];
  for (let row = 0; row < buffer.length; row++) {
    const line = buffer.getLine(row);
    lines.push((line.isWrapped ? (lines.pop() ?? "") : "") + line.translateToString());
  }
  return lines
    .map((line) => line.trimEnd())
    .join("\n")
    .trimEnd();
}

export async function watch(app, node) {
  const terminal = new headless.Terminal({ scrollback: 10_000, allowProposedApi: true });
  const socket = new WebSocket(`${app.url.replace("http", "ws")}/global/pty`);
  onTestFinished(() => socket.terminate());
  const replies = [];
  terminal.onData((data) => replies.push(data));

  let [snapshots, drawing, resume] = [0, Promise.resolve(), undefined];
  const draw = async (frame) => {
    const isSnapshot = frame[0] === 1;
    if (isSnapshot) {
      snapshots++;
      terminal.reset();
      terminal.resize(frame.readUInt16BE(1), frame.readUInt16BE(3));
    }
    await new Promise((drawn) => terminal.write(frame.subarray(isSnapshot ? 5 : 1), drawn));
    socket.send(JSON.stringify({ ack: frame.length }));
  };
  socket.on("message", (frame) => (drawing = drawing.then(() => draw(frame))));
  await once(socket, "open");
  socket.send(JSON.stringify({ token: app.token, node }));
  await once(socket, "message");
  await drawing;
  return {
    terminal,
    replies,
    text: () => textOf(terminal),
    snapshots: () => snapshots,
    pause: () => void (drawing = new Promise((resumed) => (resume = resumed))),
    resume: () => resume(),
  };
}
