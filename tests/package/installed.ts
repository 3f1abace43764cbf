// What every way to install must give: the same files, and a first run that works for an ordinary user.

import { execFile } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { REPOSITORY } from "../support/programs";
import { connectAgent } from "../window/agent";
import type { Scene } from "../window/scene";
import { button, DIALOG, eventually, node } from "../window/user";

export const IS_ROOT = process.getuid!() === 0;
/** Who runs the app when the tests are root's. */
const NOBODY = 65534;

export async function run(program: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
  const options = { cwd: REPOSITORY, env: { ...process.env, ...env }, maxBuffer: Infinity };
  return (await promisify(execFile)(program, args, options)).stdout;
}

export const lines = (text: string) => text.split("\n").filter((line) => line !== "");

/** From the prefix down. Distributions differ on where zsh's completions and the licence go. */
export const filesWith = (...others: string[]) =>
  [
    "bin/patchbay",
    "bin/patchbay-desktop",
    "share/applications/patchbay.desktop",
    "share/bash-completion/completions/patchbay",
    "share/fish/vendor_completions.d/patchbay.fish",
    "share/icons/hicolor/scalable/apps/patchbay.svg",
    ...[16, 24, 32, 48, 64, 128, 256, 512].map((size) => `share/icons/hicolor/${size}x${size}/apps/patchbay.png`),
    ...others,
  ].toSorted();

export async function checkEntry(prefix: string) {
  const entry = join(prefix, "share/applications/patchbay.desktop");
  expect(await run("desktop-file-validate", [entry])).toBe("");
  expect(lines(readFileSync(entry, "utf8"))).toEqual(
    expect.arrayContaining(["StartupWMClass=patchbay", "Icon=patchbay"]),
  );
}

/** Declares the README's first run, with an external agent, on the programs in `bin`. */
export function testFirstRun(scene: Scene, bin: string) {
  test("`patchbay DIR` opens a window whose class is the desktop entry's id, for an ordinary user", async () => {
    scene.write("../data/config.toml", "");
    if (IS_ROOT) await run("chown", ["-R", `${NOBODY}:${NOBODY}`, scene.folders.root]);
    const asUser = IS_ROOT ? [`--reuid=${NOBODY}`, `--regid=${NOBODY}`, "--clear-groups"] : ["--no-new-privs"];
    const user = await scene.launch("/usr/bin/setpriv", [...asUser, join(bin, "patchbay"), scene.project]);
    await user.sees([`${node("Terminal")} [data-status]`, "Ready"]);

    expect(readlinkSync(`/proc/${user.pid}/exe`)).toBe(join(bin, "patchbay-desktop"));
    expect(readFileSync(`/proc/${user.pid}/status`, "utf8")).toMatch(/^Uid:\t[1-9]/m);
    const window = await scene.display.run("xdotool", "getwindowfocus");
    expect(await scene.display.run("xprop", "-id", window, "WM_CLASS")).toContain('"patchbay", "Patchbay"');
  });

  test("an external agent runs a wired File in the Terminal, once it is allowed to", async () => {
    const { user } = scene;
    await user.click("button[aria-label='Add Agent']");
    await user.pick("External");
    await user.click("button[aria-label='Add File']");
    await user.pick("check", "check.sql");
    await user.sees([node("check.sql"), "SELECT id, item, total"]);
    await user.command("Zoom to fit");
    await user.wire("External agent", "Terminal");
    await user.sees("[data-wire]");
    await user.wire("check.sql", "Terminal");
    await eventually(() => user.text(`${DIALOG} input`)).toBe("CHECK_SQL");
    await user.typeIn(`${DIALOG} input`, "\n");
    await user.click(button("Restart to apply", "[data-wire]"));
    await user.seesNo(button("Restart to apply"));
    await user.sees([`${node("Terminal")} [data-status]`, "Ready"]);

    const agent = await connectAgent(scene, "External agent");
    const command = 'sqlite3 app.db < "$CHECK_SQL"';
    const asked = await agent.ok("terminal_run", { node: "Terminal", command, wait_ms: 0 });
    expect(asked.status).toBe("awaiting_approval");
    await user.click(["[data-inbox]", "1 needs you"]);
    await user.click(button("Allow once", "article"));
    expect(await agent.ok("terminal_wait", { run: asked.run })).toMatchObject({
      exit_code: 0,
      output: expect.stringMatching(/1042.*Kettle[^]*1057.*Grinder/),
    });
    await eventually(() => user.screen("Terminal")).toMatch(/External agent.*sqlite3 app\.db[^]*Kettle/);
    await scene.portray("installed");
    await agent.client.close();
    await scene.quit();
  });
}
