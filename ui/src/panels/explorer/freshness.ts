// Decides when to look at the disk again, since nothing watches a whole workspace.

import { watchRuns } from "../../ipc/runs";
import { useCore } from "../../ipc/store";

const PACE_MS = 3000;
/** A burst of short commands causes one look. */
const GATHER_MS = 200;
/** Polling rests this many times as long as a look took, so a huge folder is read less often. */
const REST_FACTOR = 10;

/** Calls `changed` when the window gets the keyboard, or a run or a command ends. Returns what stops that. */
export function watchForChanges(changed: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  function soon() {
    timer ??= setTimeout(() => {
      timer = undefined;
      changed();
    }, GATHER_MS);
  }
  window.addEventListener("focus", soon);
  const stopRuns = watchRuns((run) => (!run || run.ended_at) && soon());
  const stopCommands = useCore.subscribe(({ ptys }, before) => {
    if (ptys === before.ptys) return;
    for (const [node, { foreground }] of before.ptys) if (foreground && !ptys.get(node)?.foreground) soon();
  });
  return () => {
    clearTimeout(timer);
    window.removeEventListener("focus", soon);
    stopRuns();
    stopCommands();
  };
}

/** Calls `look` now, after likely changes, and at a modest pace while the window has the keyboard: one at a time. */
export function keepFresh(look: () => Promise<unknown>): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let [isLooking, isWanted, isStopped] = [false, false, false];

  async function run() {
    clearTimeout(timer);
    isWanted = isLooking;
    if (isLooking) return;
    isLooking = true;
    const start = performance.now();
    await look();
    isLooking = false;
    if (isStopped) return;
    const rest = Math.max(PACE_MS, REST_FACTOR * (performance.now() - start));
    timer = isWanted ? setTimeout(run, GATHER_MS) : setTimeout(() => document.hasFocus() && run(), rest);
  }

  void run();
  const stopWatching = watchForChanges(run);
  return () => {
    isStopped = true;
    clearTimeout(timer);
    stopWatching();
  };
}
