// Notices when the connection to the core has died without a word, as a tunnel does while a phone sleeps.

/** The server says something every 15 seconds. */
const SILENCE_MS = 40_000;
/** On waking, a shorter silence is enough, since somebody is waiting. */
const DOUBT_MS = 20_000;

const retryDelay = (failures: number) => Math.min(250 * 2 ** failures, 5000);

export function watchLine() {
  let alive = new AbortController();
  let heardAt = Date.now();
  let timer: number | undefined;
  const waiting = new Set<() => void>();

  function heard() {
    heardAt = Date.now();
    clearTimeout(timer);
    timer = window.setTimeout(giveUp, SILENCE_MS);
  }

  function giveUp() {
    const dead = alive;
    alive = new AbortController();
    dead.abort();
  }

  function wake() {
    if (document.visibilityState === "hidden") return;
    if (Date.now() - heardAt > DOUBT_MS) giveUp();
    for (const resume of waiting) resume();
  }
  document.addEventListener("visibilitychange", wake);
  window.addEventListener("online", wake);

  return {
    /** Restarts the count of silence. */
    heard,
    /** Aborts when whatever is open now must be taken for dead. */
    signal: () => alive.signal,
    /** Waits before another try, but not once the page has woken. */
    pause: (failures: number) =>
      new Promise<void>((resolve) => {
        const delay = setTimeout(resume, retryDelay(failures));
        waiting.add(resume);
        function resume() {
          clearTimeout(delay);
          waiting.delete(resume);
          resolve();
        }
      }),
  };
}
