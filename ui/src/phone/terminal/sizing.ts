// Sizes a terminal on a phone. Its grid stays as the other viewers have it and the text shrinks, unless asked to fit.

import type { Terminal } from "@xterm/xterm";
import { core, type NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { createMapStore } from "../../kit/mapStore";
import { toastError } from "../../kit/toasts";
import { terminalFont } from "../../nodes/terminal/screen/font";
import { cellSize, type followSize, gridIn, SCROLLBAR_WIDTH } from "../../nodes/terminal/screen/size";
import { followDrags } from "./drags";
import { createLoan, isSame } from "./loan";

const MIN_FONT_SIZE = 8;
/** Longer than the steps in which an on-screen keyboard slides in. */
const DELAY_MS = 120;

/** A terminal has this size until a viewer sets one, so nobody's view of it can be spoilt. */
const UNSET = { cols: 120, rows: 40 };

export const useFitted = createMapStore<boolean>();

/** They outlast a screen, since a size cannot be given back while the line is down. */
const loans = new Map<NodeId, ReturnType<typeof createLoan>>();

function loanOf(node: NodeId) {
  const loan =
    loans.get(node) ??
    createLoan(
      () => useCore.getState().ptys.get(node),
      ({ cols, rows }) => core.call("pty_resize", { node, cols, rows }),
    );
  loans.set(node, loan);
  return loan;
}

/** A failure is tried again when the line is back. */
const giveBack = (node: NodeId) =>
  loans
    .get(node)
    ?.giveBack()
    .catch(() => {});

useCore.subscribe(({ outage }, before) => {
  if (before.outage && !outage) for (const [node, loan] of loans) if (loan.isOverdue()) void giveBack(node);
});

function shrinkToFit(terminal: Terminal, host: HTMLElement, fullSize: number) {
  const sizePerPixel = terminal.options.fontSize! / cellSize(terminal).width;
  const fitting = ((host.clientWidth - SCROLLBAR_WIDTH) / terminal.cols) * sizePerPixel;
  terminal.options.fontSize = Math.min(fullSize, Math.max(MIN_FONT_SIZE, Math.floor(fitting * 4) / 4));
}

export const sizeForPhone: typeof followSize = (terminal, node, host, signal) => {
  if (useFitted.get(node) === undefined) useFitted.set(node, isSame(useCore.getState().ptys.get(node), UNSET));
  const showCursor = followDrags(terminal, host, signal);
  const isFitted = () => useFitted.get(node) && document.visibilityState === "visible";
  let timer: number | undefined;

  /** For a grid that another viewer has set. */
  function adapt() {
    shrinkToFit(terminal, host, terminalFont(useCore.getState().settings).fontSize);
    showCursor();
  }

  function fit() {
    if (!isFitted()) return void (giveBack(node), adapt());
    terminal.options.fontSize = terminalFont(useCore.getState().settings).fontSize;
    const grid = gridIn(host, terminal);
    if (!useCore.getState().outage) loanOf(node).take(grid).catch(toastError);
    showCursor();
  }

  function refit() {
    clearTimeout(timer);
    timer = window.setTimeout(fit, DELAY_MS);
  }

  const observer = new ResizeObserver(refit);
  observer.observe(host);
  // The terminal's element has its new size only after its listeners have run.
  terminal.onResize(() => queueMicrotask(adapt));
  // Timers do not run in a page that has been put away.
  document.addEventListener("visibilitychange", fit, { signal });
  const stopFollowing = useFitted.subscribe(fit);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    stopFollowing();
    clearTimeout(timer);
    void giveBack(node);
  });

  return {
    refit,
    claim() {
      if (isFitted()) refit();
      showCursor();
    },
  };
};
