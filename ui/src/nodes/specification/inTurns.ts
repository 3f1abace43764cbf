// Keeps a burst of events from piling up requests, or from letting an old answer overtake a new one.

/** Calls that come while `work` is under way cause one more round after it. `work` must not fail. */
export function inTurns(work: () => Promise<void>): () => void {
  let [isBusy, isWanted] = [false, false];
  async function run() {
    isWanted = isBusy;
    if (isBusy) return;
    isBusy = true;
    await work();
    isBusy = false;
    if (isWanted) void run();
  }
  return () => void run();
}
