// One xterm.js attached to one of the core's terminals, for as long as it is on screen.

import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import { createStore } from "zustand";
import { type ApiError, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { isMac } from "../../../kit/shortcuts";
import { onThemeChange } from "../../../kit/theme";
import { t } from "../../../locales";
import { useLanguage } from "../../../locales/current";
import { isLive } from "../work";
import { terminalColors } from "./colors";
import { followCommands, type ShownCommand } from "./commands";
import { openFeed } from "./feed";
import { terminalFont } from "./font";
import { handleKeys } from "./keys";
import { addLinks } from "./links";
import { memoryOf } from "./memory";
import { paceOf } from "./pace";
import { Painter } from "./painter";
import { unzoomPointer } from "./pointer";
import { createSearch, type Matches } from "./search";
import { keepSelection } from "./selection";
import { cellSize, followSize } from "./size";

const FOCUS_REPORTS = ["\x1b[I", "\x1b[O"];

/** What is drawn around the terminal's text. */
interface ViewerState {
  commands: ShownCommand[];
  rowHeight: number;
  /** Present while the find bar is open, and new each time it is asked for. */
  findRequest?: { text: string };
  matches: Matches;
  /** Where the link under the pointer leads. */
  link?: string;
  isDropTarget?: boolean;
}

/** What differs where the terminal is not on the canvas. */
export interface Handling {
  followSize: typeof followSize;
  /** Applied to what is typed. */
  rewrite(data: string): string;
}

function translate({ textarea }: Terminal) {
  Terminal.strings.tooMuchOutput = t("language.library.tooMuchOutput");
  textarea!.ariaLabel = t("language.library.terminalInput");
}

export type Viewer = ReturnType<typeof openViewer>;

export function openViewer(node: NodeId, host: HTMLElement, refused: (error: ApiError) => void, other?: Handling) {
  const memory = memoryOf(node);
  const { settings } = useCore.getState();
  const terminal = new Terminal({
    ...terminalFont(settings),
    ...terminalColors(),
    allowProposedApi: true,
    fontWeight: 350,
    macOptionClickForcesSelection: isMac,
    scrollback: settings.history_lines,
  });
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.open(host);
  translate(terminal);

  const open = new AbortController();
  const state = createStore<ViewerState>(() => ({
    commands: [],
    rowHeight: cellSize(terminal).height,
    matches: { index: -1, count: 0 },
  }));
  const commands = followCommands(terminal, (shown) => state.setState({ commands: shown }));
  const size = (other?.followSize ?? followSize)(terminal, node, host, open.signal);
  handleKeys(terminal, host, open.signal);
  unzoomPointer(host.querySelector(".xterm-screen")!, open.signal);
  addLinks(terminal, node, (link) => state.setState({ link }));
  terminal.onResize(() => state.setState({ rowHeight: cellSize(terminal).height }));

  function send(data: string, binary: boolean) {
    const pty = useCore.getState().ptys.get(node);
    // The core keeps keys for a process that it is about to start.
    if (!pty || !isLive(pty)) return;
    memory.send(data, binary);
    if (FOCUS_REPORTS.includes(data)) return;
    size.claim();
    commands.leave();
  }
  terminal.onData((data) => send(other?.rewrite(data) ?? data, false));
  terminal.onBinary((data) => send(data, true));

  const painter = new Painter(terminal, paceOf(host), memory.reading, () => {
    commands.clear();
    return keepSelection(terminal);
  });
  const feed = openFeed(node, Boolean(memory.reading), { frame: (frame, ack) => painter.paint(frame, ack), refused });
  // The whole screen, since the marks in the gutter lead into the history too.
  for (const type of ["focusin", "pointerdown"]) {
    host.closest("[data-screen]")!.addEventListener(type, feed.wantHistory, { capture: true, signal: open.signal });
  }
  const subscriptions = [
    feed.close,
    useLanguage.subscribe(() => translate(terminal)),
    onThemeChange(() => (terminal.options = terminalColors())),
    useCore.subscribe(({ settings }, before) => {
      if (settings === before.settings) return;
      terminal.options = { ...terminalFont(settings), scrollback: settings.history_lines };
      state.setState({ rowHeight: cellSize(terminal).height });
      size.refit();
    }),
  ];

  return {
    state,
    commands,
    search: createSearch(terminal, (matches) => state.setState({ matches })),
    find: () => state.setState({ findRequest: { text: terminal.getSelection().split("\n", 1).join("") } }),
    hasSelection: () => terminal.hasSelection(),
    selection: () => terminal.getSelection(),
    focus: () => terminal.focus(),
    type: (data: string) => terminal.input(data),
    modes: () => terminal.modes,
    paste: (text: string) => terminal.paste(text),
    close() {
      for (const end of subscriptions) end();
      open.abort();
      memory.reading = painter.stop();
      terminal.dispose();
    },
  };
}
