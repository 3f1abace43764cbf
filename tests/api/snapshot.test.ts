// A snapshot plus the rest of the output must equal the unbroken output, wherever that is cut.
import { execFileSync } from "node:child_process";
import { openSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/programs";
import { rounds, seeded } from "../support/seeded";
import { add, serve } from "../support/serve";
import { emulator, watch } from "../support/viewer";

/** A sequence that nothing acts on, to tell how far a viewer has got. */
const START = "\x1b[1 z";
/** Draws with the state that cannot be read back: the pen, margins, tab stops, character set and saved cursor. */
const PROBE = "q\tq\r\x1bM\x1b[99Bq\n\nq\x1b8q";

function generated({ below, pick }, { cols, rows }) {
  const csi = (text) => `\x1b[${text}`;
  const mode = (...modes) => csi(`?${pick(modes)}${pick(["h", "l"])}`);
  const colour = () => pick([`8;5;${below(256)}`, `8;2;${below(256)};${below(256)};${below(256)}`, below(8), 9]);
  const top = () => 1 + below(rows - 2);
  const pieces = [
    () => pick(["word ", "qqlk", "é", "e\u0301", "─", "한글", "😀", "a longer stretch of plain text "]),
    () => "x".repeat(below(2 * cols)),
    () => pick(["\r\n", "\r\n", "\r\n\r\n", "\r", "\r\t"]),
    () => csi(`${pick(["", 0, 1, 2, 3, 4, 7, 9, 22, 24, 27, 91, 104, `3${colour()}`, `4${colour()}`])}m`),
    () => csi(`${1 + below(rows)};${1 + below(cols)}H`),
    () => `\r${csi(`${below(cols)}C`)}${csi(`${below(4)}${pick([..."ABCDXP@"])}`)}`,
    () => `\r${csi(`${below(cols)}C`)}${csi(pick(["K", "1K", "2K", "J", "1J", "2J"]))}`,
    () => `\r${pick([csi(`${below(3)}${pick([..."LMST"])}`), "\x1bM", "\x1bD"])}`,
    () => pick([csi("r"), ((first) => csi(`${first};${first + 1 + below(rows - first)}r`))(top())]),
    () => `\r${mode(1049)}`,
    () => pick([mode(1, 25, 1004, 2004), csi(`?${pick([1000, 1002, 1003])}h`), "\x1b=", "\x1b>"]),
    () => `\r${pick([mode(6, 7), csi("4h"), csi("4l"), "\x1b7", "\x1b8", "\x1b(0", "\x1b(B", "\x1b)0\x0e", "\x0f"])}`,
    () => pick([`${csi(`${1 + below(cols - 1)}G`)}\x1bH`, "\x1b]0;a title\x07", "\x1b]133;A\x1b\\", csi("6n")]),
  ];
  return Buffer.from(Array.from({ length: 5 + below(40) }, () => pick(pieces)()).join(""));
}

/** Everything that a person or a program could tell apart. */
function state(terminal) {
  const style = (cell) => {
    const isBlank = cell.getChars().trim() === "" && !cell.isInverse();
    const ink = [cell.getFgColor(), cell.isBold(), cell.isDim(), cell.isItalic(), cell.isInverse()].map(Number);
    return `${cell.getBgColor()}${isBlank ? "" : `/${ink.map((it, at) => (at ? Math.sign(it) : it))}`}`;
  };
  const screen = (buffer) =>
    Array.from({ length: terminal.rows }, (_, row) => {
      const line = buffer.getLine(buffer.baseY + row);
      const styles = Array.from({ length: terminal.cols }, (_, column) => style(line.getCell(column)));
      return `${line.translateToString()}|${styles.flatMap((it, at) => (it === styles[at - 1] ? [] : `${at}:${it}`))}`;
    });
  const { active, normal } = terminal.buffer;
  const cursor = [active.cursorX, active.cursorY, terminal._core.coreService.isCursorHidden];
  return { type: active.type, screen: screen(active), under: screen(normal), cursor, modes: terminal.modes };
}

/** A terminal whose program prints exactly what the test hands it. */
async function player(size) {
  const app = await serve();
  const fifo = join(app.workspace, "output");
  execFileSync("mkfifo", [fifo]);
  await app.apply(
    add("p", "agent", { driver: "command", command: ["sh", "-c", "stty raw -echo; echo ready; cat output"] }),
  );
  await app.ok("pty/resize", { node: "p", ...size });
  await app.shows("p", "ready");
  const [file, witness] = [openSync(fifo, "r+"), await watch(app, "p")];
  const soon = (condition) => expect.poll(condition, { interval: 1 }).toBe(true);

  let ends = 1;

  /** The witness saw it all. Output that `isPortable` must also match xterm.js fed with no core in between. */
  return async (output, cut, name, { isPortable = false } = {}) => {
    const [from, snapshots] = [witness.streamed().length, witness.snapshots()];
    writeSync(file, Buffer.concat([Buffer.from(`\x1bc${START}`), output.subarray(0, cut)]));
    await soon(() => witness.streamed().includes(START, from) || witness.snapshots() > snapshots);
    const viewer = await watch(app, "p");
    const halves = [output.subarray(0, cut), output.subarray(cut)];
    const where = `${name}: ${JSON.stringify(halves.map((it) => String(it).slice(-400)))}`;
    const play = async (bytes, message) => {
      writeSync(file, bytes);
      // A snapshot takes the place of whatever it covers, so the end is marked until both have seen a mark.
      const end = `\x1b[${++ends} z`;
      await soon(() => writeSync(file, end) && [viewer, witness].every((it) => it.streamed().includes(end)));
      expect(state(viewer.terminal), message).toEqual(state(witness.terminal));
    };
    await play(halves[1], where);
    if (isPortable) {
      const direct = emulator(size);
      await new Promise((drawn) => direct.write(output, drawn));
      expect(state(viewer.terminal), where).toEqual(state(direct));
    }
    await play(PROBE, `after the probe, ${where}`);
    viewer.close();
  };
}

const LONG = { timeout: 120_000 + rounds(0) * 100 };

test.each(["vim", "less", "htop", "tmux"])("a recording of %s", LONG, async (name) => {
  const recording = readFileSync(join(REPOSITORY, `tests/fixtures/recordings/${name}.ansi`));
  const [check, random] = [await player({ cols: 80, rows: 24 }), seeded(recording.length)];
  for (let round = 0; round < rounds(200) / 8; round++) {
    // The output stops soon after the cut, before a redraw could hide a mistake. Odd rounds cut inside a sequence.
    const anywhere = random.below(recording.lastIndexOf(0x1b));
    const cut = round % 2 ? recording.indexOf(0x1b, anywhere) + 2 : anywhere;
    const end = recording.indexOf(0x1b, cut + random.below(300));
    await check(recording.subarray(0, end < 0 ? undefined : end), cut, `round ${round}`, { isPortable: true });
  }
});

test("generated output", LONG, async () => {
  const size = { cols: 20, rows: 6 };
  const check = await player(size);
  for (let seed = 0; seed < rounds(200); seed++) {
    const random = seeded(seed);
    const output = generated(random, size);
    await check(output, random.below(output.length + 1), `seed ${seed}`);
  }
});
