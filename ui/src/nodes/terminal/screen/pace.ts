// Shares the page's one thread among terminals. The human comes first: nothing else is drawn while a key awaits its echo.

import type { Pace } from "./painter";

/** How long after a key the human still counts as typing. */
const TYPING_MS = 1000;
/** Other terminals are drawn this long after a key, when its echo is done and the next key is still far off. */
const ECHO_MS = 25;
/** They wait no longer than this for such a moment. */
const MAX_HOLD_MS = 400;
/** Previews come no faster than this, since nobody can read them and the flood needs the processor. */
const PREVIEW_MS = 50;

let key = { at: -Infinity, target: null as EventTarget | null };
/** The next moment for the terminals that are held. Frames that were queued behind one share it. */
let gap: { opens: Promise<void>; open(): void } | undefined;
let isOpen = false;
const resting = new Set<() => void>();

function nextGap(): Promise<void> {
  if (gap) return gap.opens;
  let resolve: () => void;
  const opens = new Promise<void>((it) => (resolve = it));
  const timer = setTimeout(open, MAX_HOLD_MS);
  function open() {
    clearTimeout(timer);
    [gap, isOpen] = [undefined, true];
    resolve();
    setTimeout(() => (isOpen = false));
  }
  gap = { opens, open };
  return opens;
}

addEventListener(
  "keydown",
  ({ target }) => {
    const pressed = (key = { at: performance.now(), target });
    setTimeout(() => key === pressed && gap?.open(), ECHO_MS);
    for (const wake of resting) wake();
  },
  { capture: true },
);

/** For the terminal inside `host`. */
export function paceOf(host: HTMLElement): Pace {
  const isTypingElsewhere = () => performance.now() - key.at < TYPING_MS && !host.contains(key.target as Node);
  return {
    turn: () => (isTypingElsewhere() && !isOpen ? nextGap() : undefined),
    // A key ends the rest, so that Ctrl-C shows at once.
    rest: () =>
      new Promise((resolve) => {
        const timer = setTimeout(wake, PREVIEW_MS);
        function wake() {
          clearTimeout(timer);
          resting.delete(wake);
          resolve();
        }
        resting.add(wake);
      }),
  };
}
