// What a terminal draws in the real window: awkward output, real full-screen programs, and the screen after a crash.

import { expect, test } from "vitest";
import { add } from "../support/serve";
import { Scene } from "./scene";
import { eventually, node, type User } from "./user";

const TERMINAL = node("Terminal");

const scene = new Scene();
let user: User;

const screen = () => user.screen("Terminal");
/** A shell command that waits until the test writes the file. */
const until = (file: string) => `until [ -e ${file} ]; do sleep 0.05; done`;

async function whileOffScreen(act: () => Promise<unknown>) {
  const spot = await user.emptySpot();
  await user.click(spot);
  await user.wheel(spot, "down", 30);
  await user.seesNo(".xterm");
  await act();
  await user.command("Go to Terminal");
  await user.sees(`${TERMINAL} .xterm:focus-within`);
}

test("a character whose bytes arrive apart is drawn once", async () => {
  await scene.arrange(add("t", "terminal", { x: 40, y: 40, width: 760, height: 440 }));
  user = await scene.openTerminal();
  await user.click("aside button[aria-label=Dismiss]");
  await user.run(`printf '[\\xe2\\x94'; ${until("rest")}; printf '\\x80]\\n'`);
  await eventually(screen).toBe("[");
  scene.write("rest", "");
  await eventually(screen).toBe("[─]\nshop $");
});

test("true colour is exact, and wide characters and emoji take two cells", async () => {
  scene.write(
    "wide",
    "\x1b[38;2;1;100;200mtrue\x1b[m\x1b[1m1\x1b[m\n한글\x1b[1m2\x1b[m\n漢😀\x1b[1m3\x1b[m\ne\u0301┌─┐\x1b[1m4\x1b[m\n",
  );
  await user.run("cat wide");
  await eventually(screen).toMatch(/4\nshop \$$/);
  expect(await user.style([`${TERMINAL} .xterm-rows span`, "true"], "color")).toBe("rgb(1, 100, 200)");
  const { x } = await user.box([".xterm-bold", "1"]);
  for (const row of "234") expect(Math.abs((await user.box([".xterm-bold", row])).x - x)).toBeLessThan(1.5);
  await scene.portray("wide");
});

test("a synchronised update is never drawn in part", async () => {
  await user.driver.executeScript(`
    const rows = document.querySelector(".xterm-rows");
    window.drawn = new Set();
    new MutationObserver(() => drawn.add(rows.firstChild.textContent.trim())).observe(rows, { childList: true, subtree: true });`);
  scene.write("frame", String.raw`printf '\e[?2026hhalf'; sleep 0.1; printf ' and half\e[?2026l\n'`);
  await user.run("bash frame");
  await eventually(screen).toBe("half and half\nshop $");
  const drawn = await user.driver.executeScript("return [...drawn]");
  expect(drawn).toContain("half and half");
  expect(drawn).not.toContain("half");
});

test("a long line reflows when the node is made narrower and wider", async () => {
  const line = "0123456789".repeat(8);
  await user.run(`echo ${line}`);
  await eventually(screen).toBe(`${line}\nshop $`);
  const { x, y, width, height } = await user.box(TERMINAL);
  const [wide, narrow] = [x + width, x + width - 240].map((right) => ({ x: right, y: y + height }));
  await user.drag(wide, narrow);
  await eventually(screen).not.toContain(line);
  await user.wheel(TERMINAL, "up", 3);
  await eventually(async () => (await screen()).replaceAll("\n", "")).toContain(`${line}shop $`);
  await user.drag(narrow, wide);
  await eventually(screen).toMatch(new RegExp(`^${line}\nshop \\$$`, "m"));
});

test("the reading position holds while a program redraws below it", async () => {
  const redraw = String.raw`for i in $(seq 40); do printf '\e[2A\e[Jadded %s\nframe\n%s\n' $i $i; sleep 0.02; done`;
  scene.write("tui", `seq 200; ${until("go")}; ${redraw}; exit 9`);
  await user.run("bash tui");
  await eventually(screen).toMatch(/200$/);
  await user.press("shift+Prior", "shift+Prior");
  await eventually(screen).toContain("140");
  const reading = await screen();
  scene.write("go", "");
  await user.sees([TERMINAL, "last exit 9"]);
  await user.box("body");
  expect(await screen()).toBe(reading);
});

test("vim edits with keys and the mouse, and is the same after a flood while it was off screen", async () => {
  const flood = `call writefile(map(range(30000), 'repeat("x", 60)'), '/dev/tty')`;
  scene.write("flood.vim", `call system('${until("flood")}')\n${flood}\nredraw!\ncall writefile([], 'flooded')\n`);
  await user.run("seq 12000; vim -u DEFAULTS -c 'set mouse=a ttymouse=sgr number' check.sql");
  await eventually(screen).toContain("3 SELECT id, item, total");
  await user.click(await user.cell("Terminal", 11, 2));
  await eventually(screen).toMatch(/3,8 +All$/);
  await user.type("cwsku\x1b:w\n");
  await eventually(() => scene.read("check.sql")).toContain("SELECT sku, item");
  await scene.portray("vim");

  const text = async () => (await screen()).split("\n").slice(0, -1);
  const before = await text();
  await user.type(":source flood.vim\n");
  await eventually(screen).toContain(":source flood.vim");
  await whileOffScreen(async () => {
    scene.write("flood", "");
    await eventually(() => scene.read("flooded")).toBe("");
  });
  await eventually(text).toEqual(before);
  await user.click(await user.cell("Terminal", 9, 3));
  await eventually(screen).toMatch(/4,6 +All$/);

  await user.type(":q\n");
  await eventually(screen).toMatch(/11998\n11999\n12000\nshop \$$/);
  // The history follows the screen of a flood.
  await eventually(async () => (await user.press("shift+Prior"), screen())).toMatch(/^11\d\d\d\n[\d\n]+$/);
});

test("htop comes back from off screen whole, and still takes the mouse", async () => {
  await user.run("htop -d 5 -p $$");
  await eventually(screen).toMatch(/PID USER[^]*bash[^]*F10Quit$/);
  await scene.portray("htop");
  await whileOffScreen(async () => {});
  await eventually(screen).toMatch(/Mem\[[^]*PID USER[^]*bash[^]*F10Quit$/);
  expect((await screen()).match(/PID USER/g)).toHaveLength(1);
  await user.click([`${TERMINAL} .xterm-rows span`, "F10"]);
  await eventually(screen).toBe("shop $");
});

test("less pages, searches and scrolls with the wheel", async () => {
  await user.run("seq -f 'row %g' 500 | less");
  await eventually(screen).toMatch(/^row 1\n[^]*:$/);
  await user.type("/row 300\n");
  await eventually(screen).toMatch(/^row 300\n/);
  await scene.portray("less");
  await user.wheel(TERMINAL, "down", 3);
  await eventually(screen).toMatch(/^row 3(0[1-9]|[1-9]\d)\n/);
  await user.type("q");
  await eventually(screen).toBe("shop $");
});

test("tmux splits, and its panes take keys", async () => {
  scene.write("../home/.tmux.conf", "set -g status-right ''\n");
  await user.run("tmux -S ../tmux.socket");
  await eventually(screen).toMatch(/^shop \$\n[^]*\[0\] 0:/);
  await user.press("ctrl+b", "percent");
  await eventually(screen).toMatch(/^shop \$ +│shop \$/);
  await user.type("echo $((6 * 7))\n");
  await eventually(screen).toMatch(/^ +│42$/m);
  await scene.portray("tmux");
  await user.type("tmux kill-server\n");
  await eventually(screen).toMatch(/exited\]\nshop \$$/);
});

test("the first Terminal still draws after thirty others have come and gone", { timeout: 300_000 }, async () => {
  const other = `[data-kind=terminal]:not(${TERMINAL})`;
  for (let round = 0; round < 30; round++) {
    await user.press("ctrl+shift+t");
    await user.sees([`${other} .xterm:focus-within .xterm-rows`, "$"]);
    await user.press("ctrl+shift+x", "Delete");
    await user.seesNo(other);
  }
  await user.command("Go to Terminal");
  await user.run("echo still here");
  await eventually(screen).toBe("still here\nshop $");
});

test("after the app is killed with mouse reporting on, the old text is back and the new shell gets no mouse codes", async () => {
  await user.run(String.raw`echo before-$((6 * 7)); printf '\e[?1003h\e[?1006h'; sleep 600`);
  await user.sees(`${TERMINAL} .xterm.enable-mouse-events`);
  await eventually(() => scene.isStored("before-42")).toBe(true);
  process.kill(Number(user.pid), "SIGKILL");
  await eventually(() => scene.isOpen).toBe(false);
  await scene.quit();

  user = await scene.openTerminal();
  await eventually(screen).toMatch(/before-42\n[^]*─[^]*shop \$$/);
  await scene.portray("restored");
  await user.click(await user.cell("Terminal", 30, 10));
  await user.point(await user.cell("Terminal", 40, 12));
  await user.typeIn(TERMINAL, "echo clean\n");
  await eventually(screen).toMatch(/\nshop \$ echo clean\nclean\nshop \$$/);
});
