// Canvases of any size that all show the same two Terminals, and nothing else, from HOME.
import { cpSync, rmSync } from "node:fs";
import { expect } from "vitest";
import { colouredLog } from "../../support/log";
import { add, external, wire } from "../../support/serve";
import { arrange } from "./window";

export const HOME = { x: 0, y: 0, zoom: 1 };
/** The furthest that the camera zooms out. Two hundred nodes just fit. */
export const FAR = { x: 620, y: 350, zoom: 0.1 };
/** The middle of the first Terminal. */
export const FIRST = { x: 400, y: 420 };

const CELL = { width: 640, height: 480 };
const DESK = { width: 4 * CELL.width, height: 2 * CELL.height };
/** Keeps the other desks out of sight while the camera sways about HOME. */
const MOAT = 240;
const TERMINAL = { width: 560, height: 400 };
const HISTORY_LINES = 3000;

const FILES = {
  "build.log": `${colouredLog({ lines: HISTORY_LINES })}end of log\n`,
  "orders.ts":
    "export const total = (order: Order) => order.lines.reduce((sum, line) => sum + line.price, 0);\n".repeat(80),
  "check.sql": "SELECT id, item, total FROM orders WHERE customer NOT IN (SELECT id FROM customers);\n".repeat(20),
  "import.md": `---\nstatus: ready\n---\n# Import\n\n${"- [ ] The import keeps every row `$ ./check.sh`\n".repeat(8)}`,
};
const NOTE = "## Before the release\n\n- Run the **import** against a copy\n- Ask about the `orders` index";

/** The corners of desks of eight cells, nearest to HOME first. The nearest of all is left to the two Terminals. */
function desks() {
  const steps = Array.from({ length: 31 }, (_, index) => index - 15);
  const distance = ([column, row]) => Math.max(Math.abs(column) * 1.7, Math.abs(row));
  return steps
    .flatMap((row) => steps.map((column) => [column, row]))
    .sort((a, b) => distance(a) - distance(b))
    .slice(1)
    .map(([column, row]) => ({ x: column * DESK.width - 520, y: row * DESK.height + Math.sign(row) * MOAT }));
}

const cell = ({ x, y }, index) => ({ x: x + (index % 4) * CELL.width, y: y + Math.floor(index / 4) * CELL.height });

function terminal(number, place) {
  const home = { x: FIRST.x - TERMINAL.width / 2 + number * CELL.width, y: FIRST.y - TERMINAL.height / 2 };
  return add(`t${number}`, "terminal", { label: `Shell ${number}`, ...TERMINAL, ...(number < 2 ? home : place) });
}

export function terminals(count) {
  const corners = desks();
  return Array.from({ length: count }, (_, number) => terminal(number, cell(corners[number >> 3], number % 8)));
}

/** Eight nodes and six wires to a desk. Past the first 50 Terminals, Notes take their places. */
export function mixed(count) {
  return desks()
    .slice(0, count / 8)
    .flatMap((corner, desk) => {
      const [agent, code, query, spec, note, other] = [..."acqsno"].map((letter) => letter + desk);
      const shells = [2 * desk, 2 * desk + 1];
      const hasShells = desk < 25;
      const at = (index) => cell(corner, index);
      return [
        ...shells.map((number, index) =>
          hasShells ? terminal(number, at(index * 2)) : add(`t${number}`, "note", { text: NOTE, ...at(index * 2) }),
        ),
        { ...external(agent, `Agent ${desk}`), ...at(1) },
        add(query, "file", { path: "check.sql", ...at(3) }),
        add(code, "file", { path: "orders.ts", ...at(4) }),
        add(spec, "specification", { path: "import.md", ...at(5) }),
        add(note, "note", { text: NOTE, ...at(6) }),
        add(other, "note", { text: NOTE, ...at(7) }),
        ...[...shells.map((number) => `t${number}`), spec, note].map((end) => wire(agent, end)),
        wire(agent, code, { guardrail: "file_read_only" }),
        hasShells ? wire(query, `t${shells[1]}`, { env: "CHECK_SQL" }) : wire(query, agent),
      ];
    });
}

/** A sandbox with that canvas, whose Terminals each have a stored history. `reset` forgets what a window changed. */
export async function furnish(changes, { files, viewport = HOME } = {}) {
  const shells = changes.filter(({ kind }) => kind === "terminal").map(({ id }) => id);
  async function prepare(app) {
    for (const shell of shells) {
      await app.ready(shell);
      await app.type(shell, "cat build.log\r");
    }
    for (const shell of shells) await expect.poll(() => app.read(shell, "screen")).toContain("end of log");
  }
  const box = await arrange(changes, { files: { ...FILES, ...files }, viewport, prepare });
  const original = `${box.data}-original`;
  cpSync(box.data, original, { recursive: true });
  function reset() {
    rmSync(box.data, { recursive: true });
    cpSync(original, box.data, { recursive: true });
  }
  return { ...box, shells: shells.length, reset };
}
