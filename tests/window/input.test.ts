// What a program receives from the keyboard, an input method, the clipboard and the mouse, in the real window.

import { expect, test } from "vitest";
import { Scene } from "./scene";
import { eventually, node, type User } from "./user";

const TERMINAL = node("Terminal");

const scene = new Scene();
let user: User;

const screen = () => user.screen("Terminal");

/** Every byte that `act` sends to a program, which first prints `setUp`. A last key shows that nothing is late. */
async function received(act: () => Promise<unknown>, setUp = ""): Promise<string> {
  const file = `keys-${crypto.randomUUID().slice(0, 4)}`;
  await user.run(`record ${file} '${setUp}'`);
  await eventually(screen).toBe("recording");
  await act();
  await user.press("ctrl+g");
  await eventually(screen).toMatch(/shop \$$/);
  return scene.read(file)!;
}

test("the window opens with a recorder of keys on the PATH", async () => {
  const recorder = `#!/usr/bin/python3
import os, sys, termios, tty
before = termios.tcgetattr(0)
tty.setraw(0)
os.write(1, sys.argv[2].replace("^", "\\x1b").encode() + b"recording\\r\\n")
with open(sys.argv[1], "wb", buffering=0) as file:
    while (byte := os.read(0, 1)) != b"\\a":
        file.write(byte)
os.write(1, b"\\x1b[?1000l\\x1b[?1006l\\x1b[?2004l")
termios.tcsetattr(0, termios.TCSANOW, before)
`;
  scene.write("../bin/record", recorder, 0o755);
  user = await scene.openTerminal();
  expect(await received(() => user.type("Aa Bb~"))).toBe("Aa Bb~");
});

test("fast typing keeps every key, once and in order", async () => {
  const text = "The quick brown fox, 0123456789 ~!@#$%^&*()_+ jumps.\t".repeat(12);
  expect(await received(() => user.type(text))).toBe(text);
});

test("dead keys show while they wait, and give each character exactly once", async () => {
  await scene.display.run("setxkbmap", "us", "-variant", "intl");
  const typed = await received(async () => {
    await user.press("dead_tilde");
    await user.sees([`${TERMINAL} .composing`, "~"]);
    await user.press("slash", "space");
    await user.press("dead_tilde", "space", "slash", "space");
    await user.press("n", "dead_acute", "u", "m", "e", "r", "o", "Return", "dead_tilde", "n", "Left");
  });
  await scene.display.run("setxkbmap", "us");
  expect(typed).toBe("~/ ~/ número\rñ\x1b[D");
});

test("Shift+Enter is a line feed, which a shell takes as Enter", async () => {
  expect(await received(() => user.press("a", "shift+Return", "b", "Return"))).toBe("a\nb\r");
  await user.type("clear; echo plain");
  await user.press("shift+Return");
  await eventually(screen).toBe("plain\nshop $");
});

test("a paste is bracketed for a program that asks, and cannot close the bracket itself", async () => {
  scene.write("../clip", "one\n\x1b[201~two");
  const owner = await scene.display.start("xclip", "-quiet", "-selection", "clipboard", `${scene.folders.root}/clip`);
  await eventually(() => scene.display.clipboard()).toContain("two");
  const pasted = await received(async () => {
    await user.press("ctrl+shift+v");
    await user.box("body");
  }, "^[?2004h");
  owner.kill();
  expect(pasted).toBe("\x1b[200~one\r[201~two\x1b[201~");
});

test.each(["50%", "160%"] as const)("at %s a click is reported for the cell under the pointer", async (level) => {
  await user.zoomTo(level);
  const reports = await received(async () => {
    await user.click(await user.cell("Terminal", 40, 12));
    await user.box("body");
  }, "^[?1000h^[?1006h");
  expect(reports).toBe("\x1b[<0;41;13M\x1b[<0;41;13m");
});

test("Hangul from a real input method arrives exactly once", async () => {
  await scene.quit();
  // uim ignores HOME, so its settings and its helper's socket are named outright.
  scene.write("../uim.scm", "(define default-im-name 'byeoru)");
  const { root } = scene.folders;
  user = await scene.openTerminal({
    GTK_IM_MODULE: "uim",
    LIBUIM_USER_SCM_FILE: `${root}/uim.scm`,
    XDG_RUNTIME_DIR: root,
  });
  const typed = await received(async () => {
    await user.press("shift+space");
    await user.type("gksrmf gksrmf\n");
    await user.press("shift+space");
  });
  expect(typed).toBe("한글 한글\r");
});

test("an accent that an input method adds without showing it first is not lost", async () => {
  await scene.display.run("setxkbmap", "us", "-variant", "intl");
  expect(await received(() => user.press("n", "dead_acute", "u", "m", "e", "r", "o"))).toBe("número");
});
