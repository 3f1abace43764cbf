// A window's view of a terminal, without the window: the same frames, fed to headless xterm.js.
import { once } from "node:events";
import unicode from "@xterm/addon-unicode11";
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

/** Headless xterm.js, with the window's character widths. */
export function emulator(size = {}) {
  const terminal = new headless.Terminal({ ...size, scrollback: 10_000, allowProposedApi: true });
  terminal.loadAddon(new unicode.Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  return terminal;
}

export async function watch(app, node, greeting = {}) {
  const terminal = emulator();
  const marks = [];
  terminal.parser.registerOscHandler(7771, (mark) => {
    const [kind, id, up, ...rest] = mark.split(";");
    const { baseY, cursorY } = terminal.buffer.active;
    return marks.push([kind, Number(id), baseY + cursorY - Number(up), ...rest]) > 0;
  });
  const socket = new WebSocket(`${app.url.replace("http", "ws")}/global/pty`);
  onTestFinished(() => socket.terminate());
  const replies = [];
  terminal.onData((data) => replies.push(data));

  let [snapshots, streamed, drawing, resume] = [0, "", Promise.resolve(), undefined];
  const kinds = [];
  const draw = async (frame) => {
    const isSnapshot = frame[0] !== 0;
    kinds.push(frame[0]);
    if (isSnapshot) {
      snapshots++;
      marks.length = 0;
      terminal.reset();
      terminal.resize(frame.readUInt16BE(1), frame.readUInt16BE(3));
    }
    await new Promise((drawn) => terminal.write(frame.subarray(isSnapshot ? 5 : 1), drawn));
    streamed += isSnapshot ? "" : frame.toString("latin1", 1);
    socket.send(JSON.stringify({ ack: frame.length }));
  };
  socket.on("message", (frame) => (drawing = drawing.then(() => draw(frame))));
  await once(socket, "open");
  socket.send(JSON.stringify({ token: app.token, node, ...greeting }));
  await once(socket, "message");
  await drawing;
  return {
    terminal,
    replies,
    /** Each as its kind, id, row and other fields. */
    marks,
    /** The first byte of each frame. */
    kinds,
    streamed: () => streamed,
    close: () => socket.terminate(),
    text: () => textOf(terminal),
    snapshots: () => snapshots,
    pause: () => void (drawing = new Promise((resumed) => (resume = resumed))),
    resume: () => resume(),
  };
}
