// Asks the core for the size that fits a viewer. xterm.js takes that size from the snapshot that follows.

import type { Terminal } from "@xterm/xterm";
import { core, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { toastError } from "../../../kit/toasts";
import { memoryOf } from "./memory";

const DELAY_MS = 80;
export const SCROLLBAR_WIDTH = 10;

export type Grid = Pick<Terminal, "cols" | "rows">;

export function cellSize({ element, cols, rows }: Terminal) {
  const screen = element!.querySelector<HTMLElement>(".xterm-screen")!;
  return { width: screen.offsetWidth / cols, height: screen.offsetHeight / rows };
}

export function gridIn(host: HTMLElement, terminal: Terminal): Grid {
  const cell = cellSize(terminal);
  return {
    cols: Math.max(2, Math.floor((host.clientWidth - SCROLLBAR_WIDTH) / cell.width)),
    rows: Math.max(1, Math.floor(host.clientHeight / cell.height)),
  };
}

export function followSize(terminal: Terminal, node: NodeId, host: HTMLElement, signal: AbortSignal) {
  const memory = memoryOf(node);
  const status = () => useCore.getState().ptys.get(node);
  let timer: number | undefined;
  let hasInput = false;

  function fit() {
    const { cols, rows } = gridIn(host, terminal);
    const [actual, wanted] = [`${status()?.cols}x${status()?.rows}`, `${cols}x${rows}`];
    // A window in the background leaves alone a size that another viewer has set.
    const isAnothers = memory.size !== undefined && memory.size !== actual && !hasInput && !document.hasFocus();
    hasInput = false;
    if (isAnothers || useCore.getState().outage) return;
    memory.size = wanted;
    if (wanted !== actual) core.call("pty_resize", { node, cols, rows }).catch((it) => status() && toastError(it));
  }

  function refit() {
    clearTimeout(timer);
    timer = window.setTimeout(fit, DELAY_MS);
  }

  const observer = new ResizeObserver(refit);
  observer.observe(host);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    clearTimeout(timer);
  });
  fit();

  return {
    refit,
    /** The viewer that last had input sets the size. */
    claim() {
      if (!hasInput) refit();
      hasInput = true;
    },
  };
}
