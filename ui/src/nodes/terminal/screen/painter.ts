// Draws the core's frames on an xterm.js terminal, strictly in order.

import type { Terminal } from "@xterm/xterm";

const SNAPSHOT = 1;
const SNAPSHOT_HEADER_BYTES = 5;
/** Abandons a half-received sequence and shows the cursor, neither of which a reset is sure to do. */
const SETTLE = "\x18\x1b[?25h";

type Screen = Pick<Terminal, "write" | "reset" | "resize" | "buffer" | "scrollToLine">;

/** Where the user has scrolled up to: the first line shown, and that line's distance from the live screen. */
export interface Reading {
  line: number;
  text: string;
  fromBottom: number;
}

export class Painter {
  #queue = Promise.resolve();
  #isStopped = false;

  constructor(
    private readonly screen: Screen,
    /** Applied to the first snapshot. */
    private resumed?: Reading,
    /** Called just before a snapshot replaces the buffer. */
    private readonly replacing?: () => void,
  ) {}

  paint(frame: Uint8Array, parsed: () => void) {
    this.#queue = this.#queue.then(async () => {
      if (this.#isStopped) return;
      if (frame[0] !== SNAPSHOT) return this.screen.write(frame.subarray(1), parsed);
      await this.#replace(frame);
      parsed();
    });
  }

  /** Returns the reading position, for the next painter of the same terminal. */
  stop(): Reading | undefined {
    this.#isStopped = true;
    return this.resumed ?? this.#reading();
  }

  async #replace(snapshot: Uint8Array) {
    // A reset and a resize act at once, ahead of writes that are still waiting to be parsed.
    await this.#write(SETTLE);
    if (this.#isStopped) return;
    const reading = (this.resumed ??= this.#reading());
    const header = new DataView(snapshot.buffer, snapshot.byteOffset);
    this.replacing?.();
    this.screen.reset();
    this.screen.resize(header.getUint16(1), header.getUint16(3));
    await this.#write(snapshot.subarray(SNAPSHOT_HEADER_BYTES));
    if (reading && !this.#isStopped) this.screen.scrollToLine(this.#find(reading));
    this.resumed = undefined;
  }

  #write(data: string | Uint8Array) {
    return new Promise<void>((resolve) => this.screen.write(data, resolve));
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
