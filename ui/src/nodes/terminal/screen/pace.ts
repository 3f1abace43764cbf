// Shares the page's one thread between terminals and the human, who comes first.
//
// While the human types somewhere else, a terminal is drawn just after a key's echo, when the next key is furthest off.
// A flood takes longer to draw than that gap, so it waits for a pause.

import { isCameraMoving } from "../../../canvas/camera";
import type { Pace } from "./painter";

/** After a key, its echo has been drawn by then. */
const ECHO_MS = 25;
/** With no key for this long, the human has paused. */
const PAUSE_MS = 300;
/** However busy the human is, a terminal takes the next gap after this long. */
const MAX_HOLD_MS = { light: 300, heavy: 2000 };

let key = { at: -Infinity, target: null as Node | null };
addEventListener("keydown", ({ target }) => (key = { at: performance.now(), target: target as Node }), true);

const sleep = (time: number) => new Promise((resolve) => setTimeout(resolve, time));

/** For the terminal inside `host`. */
export function paceOf(host: HTMLElement): Pace {
  let isBlank = true;
  /** Frames that were queued behind one share its turn. */
  let turnAt = -Infinity;

  function mustWait(isHeavy: boolean, since: number): boolean {
    const now = performance.now();
    const limit = MAX_HOLD_MS[isHeavy ? "heavy" : "light"];
    const isOverdue = now - since >= limit;
    // A snapshot would end a selection that is being dragged out.
    if (isCameraMoving() || (isHeavy && host.matches(":active"))) return !isOverdue;
    if (host.contains(key.target) || now - key.at >= PAUSE_MS) return false;
    const isGap = now - key.at >= ECHO_MS && now - key.at <= 2 * ECHO_MS;
    // A key that is held down leaves no gaps.
    return isOverdue ? !isGap && now - since < 2 * limit : isHeavy || !isGap;
  }

  async function turn(isHeavy: boolean) {
    const since = performance.now();
    const isFree = isBlank || since - turnAt <= 2;
    isBlank = false;
    if (isFree || !mustWait(isHeavy, since)) return;
    while (host.isConnected && mustWait(isHeavy, since)) await sleep(ECHO_MS / 2);
    turnAt = performance.now();
  }

  return { turn, drawn: () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))) };
}
