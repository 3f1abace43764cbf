// Draws the core's frames on an xterm.js terminal, strictly in order.

import type { Terminal } from "@xterm/xterm";

export const [DATA, PREVIEW] = [0, 2];
/** More output than this at once is a burst, and not a program that a person is watching. */
const LIGHT_BYTES = 16_384;
const SNAPSHOT_HEADER_BYTES = 5;
/** Abandons a half-received sequence, and resets. It is written with what follows, so no blank screen is ever drawn. */
const RESET = new TextEncoder().encode("\x18\x1bc");

type Screen = Pick<Terminal, "cols" | "rows" | "write" | "reset" | "resize" | "buffer" | "scrollToLine">;

/** Where the user has scrolled up to: the first line shown, and that line's distance from the live screen. */
export interface Reading {
  line: number;
  text: string;
  fromBottom: number;
}

export interface Pace {
  /** Resolves when a frame may be drawn. */
  turn(isHeavy: boolean): Promise<void>;
  /** Resolves when what has been written is on the screen. */
  drawn(): Promise<void>;
}

export class Painter {
  #queue = Promise.resolve();
  #parsed = Promise.resolve();
  #isStopped = false;
  /** Whether a preview was passed over, so that what follows it would not fit until the next snapshot. */
  #isBehind = false;

  constructor(
    private readonly screen: Screen,
    private readonly pace: Pace,
    /** Applied to the first snapshot that has a history. */
    private resumed?: Reading,
    /** Called just before a snapshot replaces the buffer. What it returns is called just after. */
    private readonly replacing?: () => () => void,
  ) {}

  paint(frame: Uint8Array, done: () => void) {
    this.#queue = this.#queue.then(async () => {
      await this.pace.turn(frame[0] !== DATA || frame.length > LIGHT_BYTES);
      if (this.#isStopped) return;
      if (frame[0] === DATA) return this.#isBehind ? done() : void this.#write(frame.subarray(1)).then(done);
      await this.#replace(frame);
      // The core spaces previews by how long this takes.
      if (frame[0] === PREVIEW) await this.pace.drawn();
      done();
    });
  }

  /** Returns the reading position, for the next painter of the same terminal. */
  stop(): Reading | undefined {
    this.#isStopped = true;
    return this.resumed ?? this.#reading();
  }

  async #replace(snapshot: Uint8Array) {
    // A resize acts at once, ahead of writes that are still waiting to be parsed.
    await this.#parsed;
    const isPreview = snapshot[0] === PREVIEW;
    // A preview has no history, so it would take away what the user is reading.
    this.#isBehind = isPreview && this.#reading() !== undefined;
    if (this.#isStopped || this.#isBehind) return;
    const reading = (this.resumed ??= this.#reading());
    const header = new DataView(snapshot.buffer, snapshot.byteOffset);
    const [cols, rows] = [header.getUint16(1), header.getUint16(3)];
    const replaced = this.replacing?.();
    if (cols !== this.screen.cols || rows !== this.screen.rows) {
      // Reset first, so that a history that is about to go is not reflowed.
      this.screen.reset();
      this.screen.resize(cols, rows);
    }
    // The header has been read, and the reset takes its place.
    const body = snapshot.subarray(SNAPSHOT_HEADER_BYTES - RESET.length);
    body.set(RESET);
    await this.#write(body);
    if (this.#isStopped) return;
    replaced?.();
    if (isPreview) return;
    if (reading) this.screen.scrollToLine(this.#find(reading));
    this.resumed = undefined;
  }

  #write(data: Uint8Array) {
    return (this.#parsed = new Promise<void>((resolve) => this.screen.write(data, resolve)));
  }

  #text(line: number): string {
    return this.screen.buffer.active.getLine(line)?.translateToString(true) ?? "";
  }

  #reading(): Reading | undefined {
    const { viewportY, baseY } = this.screen.buffer.active;
    if (viewportY === baseY) return undefined;
    return { line: viewportY, text: this.#text(viewportY), fromBottom: baseY - viewportY };
  }

  /** New output, dropped history and reflow all renumber lines, so the nearest line with the same text wins. */
  #find({ line, text, fromBottom }: Reading): number {
    const { baseY } = this.screen.buffer.active;
    for (let distance = 0; distance <= Math.max(line, baseY); distance++) {
      const found = [line - distance, line + distance].find((it) => it >= 0 && it <= baseY && this.#text(it) === text);
      if (found !== undefined) return found;
    }
    return Math.max(0, baseY - fromBottom);
  }
}
