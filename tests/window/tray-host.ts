// A stand-in for the desktop's tray, which reads icons and clicks their menus over D-Bus.

import { join } from "node:path";
import { createInterface } from "node:readline";
import { vi } from "vitest";
import { start, stop } from "./display";

export type TrayHost = Awaited<ReturnType<typeof startTrayHost>>;

/** As a desktop shows it: `__` is an underscore, and a single one marks an access key. */
const shown = (entry) => (entry.type === "separator" ? "---" : (entry.label ?? "").replace(/_(_?)/g, "$1"));

/** A menu's text, with a disabled item in brackets. */
export const labels = (menu) => menu.map((entry) => (entry.enabled === false ? `(${shown(entry)})` : shown(entry)));

/** The entry that is reached through the items whose text begins with each of `path`. */
export function find(menu, ...path: string[]) {
  return path.reduce(
    ({ children }, text) => {
      const entry = children.find((it) => shown(it).startsWith(text));
      if (!entry) throw new Error(`There is no “${text}” in ${labels(children).join(", ")}.`);
      return entry;
    },
    { children: menu } as typeof menu,
  );
}

export async function startTrayHost(address: string) {
  const child = await start("/usr/bin/python3", [join(import.meta.dirname, "tray-host.py"), address], {
    env: {},
    stdio: ["pipe", "pipe", "ignore"],
  });
  const lines = createInterface(child.stdout!)[Symbol.asyncIterator]();
  await lines.next();

  async function ask(...request: unknown[]) {
    child.stdin!.write(`${JSON.stringify(request)}\n`);
    const { result, error } = JSON.parse((await lines.next()).value);
    if (error) throw new Error(error);
    return result;
  }
  const patiently = <T>(attempt: () => Promise<T>) => vi.waitFor(attempt, { timeout: 20_000 });
  const icon = (title: string) =>
    patiently(async () => {
      const found = (await ask("icons")).find((it) => it.Title.startsWith(title));
      return found ?? Promise.reject(new Error(`No icon is titled “${title}”.`));
    });

  return {
    icon,
    titles: async () => (await ask("icons")).map((it) => it.Title).toSorted(),
    menu: async (title: string, ...path: string[]) => labels(find((await icon(title)).menu, ...path).children),
    pixmaps: async (title: string): Promise<{ size: number; argb: Buffer }[]> =>
      (await ask("pixmaps", (await icon(title)).owner)).map((it) => ({ ...it, argb: Buffer.from(it.argb, "base64") })),
    /** An item's number lapses when the menu changes its shape, and the click is then made again. */
    click: (title: string, ...path: string[]) =>
      patiently(async () => {
        const { owner, menu } = await icon(title);
        await ask("click", owner, find(menu, ...path).id);
      }),
    open: async (title: string) => ask("open_menu", (await icon(title)).owner),
    setPanel: (isThere: boolean) => ask("set_panel", isThere),
    setDark: (isDark: boolean) => ask("set_dark", isDark),
    stop: () => stop(child),
  };
}
