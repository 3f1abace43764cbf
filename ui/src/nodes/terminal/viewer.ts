// One xterm.js attached to one of the core's terminals, for as long as it is on screen.

import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import { type ApiError, core, type NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { copy } from "../../kit/clipboard";
import { isMac, matches } from "../../kit/shortcuts";
import { onThemeChange, token } from "../../kit/theme";
import { toastError } from "../../kit/toasts";
import { terminalColors } from "./colors";
import { createInputQueue } from "./input";
import { Painter, type Reading } from "./painter";
import { unzoomPointer } from "./pointer";

const RESIZE_DELAY_MS = 80;
const SCROLLBAR_WIDTH = 10;

/** What outlives a viewer, so that the next one neither overtakes its input nor loses the reader's place. */
const memories = new Map<NodeId, { send: ReturnType<typeof createInputQueue>; reading?: Reading }>();

useCore.subscribe(({ nodes }, before) => {
  if (nodes !== before.nodes) for (const id of memories.keys()) if (!nodes.has(id)) memories.delete(id);
});

const statusOf = (node: NodeId) => useCore.getState().ptys.get(node);

/** Returns whether xterm.js should handle the key itself. */
function handleKey(event: KeyboardEvent, terminal: Terminal, node: NodeId): boolean {
  if (event.type !== "keydown") return true;
  // Left alone, this key makes the browser send a paste event, which needs no permission to read the clipboard.
  if (matches(event, { code: "KeyV" })) return false;
  if (matches(event, { code: "KeyC" })) {
    if (terminal.hasSelection()) copy(terminal.getSelection());
  } else if (event.key === "Enter" && event.shiftKey && useCore.getState().nodes.get(node)?.kind === "agent") {
    // Agents' prompts take Alt+Enter for a new line.
    terminal.input("\x1b\r");
  } else {
    return true;
  }
  event.preventDefault();
  return false;
}

export function openViewer(node: NodeId, host: HTMLElement, refused: (error: ApiError) => void) {
  const memory = memories.get(node) ?? {
    send: createInputQueue((chunk) => core.call("pty_input", { node, ...chunk }), toastError),
  };
  memories.set(node, memory);

  const terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: token("--font-mono"),
    // The size at which a cell is 8 by 16 whole pixels, so that box drawing and blocks have no seams.
    fontSize: 13.65,
    fontWeight: 350,
    macOptionClickForcesSelection: isMac,
    scrollback: useCore.getState().settings.history_lines,
    theme: terminalColors(),
    // A program's link must never navigate the window.
    linkHandler: { activate: (_, address) => copy(address) },
  });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.attachCustomKeyEventHandler((event) => handleKey(event, terminal, node));
  terminal.open(host);

  const screen = host.querySelector<HTMLElement>(".xterm-screen")!;
  const cell = { width: screen.offsetWidth / terminal.cols, height: screen.offsetHeight / terminal.rows };
  let resizeTimer: number | undefined;

  /** Asks the core for the size that fits. xterm.js takes that size from the snapshot that follows. */
  function claimSize() {
    const cols = Math.max(2, Math.floor((host.clientWidth - SCROLLBAR_WIDTH) / cell.width));
    const rows = Math.max(1, Math.floor(host.clientHeight / cell.height));
    const status = statusOf(node);
    if (useCore.getState().outage || (status?.cols === cols && status.rows === rows)) return;
    core.call("pty_resize", { node, cols, rows }).catch((error) => statusOf(node) && toastError(error));
  }

  function claimSizeSoon() {
    clearTimeout(resizeTimer);
    resizeTimer = window.setTimeout(claimSize, RESIZE_DELAY_MS);
  }

  function send(data: string, binary: boolean) {
    if (statusOf(node)?.process.state !== "running") return;
    memory.send(data, binary);
    claimSizeSoon();
  }

  terminal.onData((data) => send(data, false));
  terminal.onBinary((data) => send(data, true));

  const open = new AbortController();
  unzoomPointer(screen, open.signal);
  const sizes = new ResizeObserver(claimSizeSoon);
  sizes.observe(host);
  claimSize();

  const painter = new Painter(terminal, memory.reading);
  const subscriptions = [
    core.attach(node, { frame: (frame, ack) => painter.paint(frame, ack), refused }),
    onThemeChange(() => (terminal.options.theme = terminalColors())),
    useCore.subscribe(({ settings }) => (terminal.options.scrollback = settings.history_lines)),
  ];

  return {
    focus: () => terminal.focus(),
    close() {
      for (const end of subscriptions) end();
      open.abort();
      sizes.disconnect();
      clearTimeout(resizeTimer);
      memory.reading = painter.stop();
      terminal.dispose();
    },
  };
}
