// A virtual screen with WebKit's WebDriver on it, and the programs that a test starts there.

import { type ChildProcess, execFile, spawn, type SpawnOptions } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { Builder, type WebDriver } from "selenium-webdriver";
import { vi } from "vitest";
import { freePort } from "../support/ports";

export const SCREEN = { width: 1600, height: 1000 };

/** Keeps GTK from the desktop's own services, and from whichever input method happens to be installed. */
const ALONE = { NO_AT_BRIDGE: "1", DBUS_SESSION_BUS_ADDRESS: "disabled:", GTK_IM_MODULE: "gtk-im-context-simple" };

export async function start(program: string, args: string[], options: SpawnOptions): Promise<ChildProcess> {
  const child = spawn(program, args, options);
  await once(child, "spawn").catch((cause) => {
    throw new Error(`${program} did not start. \`make test\` installs it.`, { cause });
  });
  return child;
}

export async function stop(child: ChildProcess) {
  if (child.exitCode === null && child.signalCode === null && child.kill()) await once(child, "exit");
}

export type Display = Awaited<ReturnType<typeof startDisplay>>;

/** Every program on the display gets `env` and nothing of the test's own environment. */
export async function startDisplay(env: NodeJS.ProcessEnv) {
  const geometry = `${SCREEN.width}x${SCREEN.height}x24`;
  // `-r` turns off key repeat, which would double a key whose release a busy machine delays.
  const xvfb = await start(
    "Xvfb",
    ["-displayfd", "1", "-screen", "0", geometry, "-nolisten", "tcp", "-noreset", "-r"],
    {
      stdio: ["ignore", "pipe", "ignore"],
    },
  );
  const DISPLAY = `:${String((await once(xvfb.stdout!, "data"))[0]).trim()}`;

  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const webDriver = await start("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], {
    stdio: "ignore",
    cwd: env.HOME,
    env: {
      ...env,
      DISPLAY,
      TAURI_WEBVIEW_AUTOMATION: "true",
      ...ALONE,
    },
  }).catch(async (error) => {
    await stop(xvfb);
    throw error;
  });
  await vi.waitFor(() => fetch(`${url}/status`), { timeout: 20_000 });

  const clientEnv = { PATH: process.env.PATH, HOME: env.HOME, LANG: "C.UTF-8", DISPLAY, ...ALONE };
  const clients: ChildProcess[] = [];

  return {
    /** Starts an X client that lasts until it is killed or the display stops. */
    async start(program: string, ...args: string[]): Promise<ChildProcess> {
      const client = await start(program, args, { env: clientEnv, stdio: "ignore" });
      clients.push(client);
      return client;
    },

    clipboard(): Promise<string> {
      return this.run("xclip", "-out", "-selection", "clipboard").catch(() => "");
    },

    /** Runs an X client, such as xdotool, and returns what it printed. */
    async run(program: string, ...args: (string | number)[]): Promise<string> {
      return (await promisify(execFile)(program, args.map(String), { env: clientEnv })).stdout.trim();
    },

    /** Starts the desktop app, or without `binary` WebKit's own browser. */
    launch(binary?: string, args: string[] = []): Promise<WebDriver> {
      const capabilities = binary
        ? { browserName: "wry", "webkitgtk:browserOptions": { binary, args } }
        : { browserName: "MiniBrowser" };
      return new Builder().disableEnvironmentOverrides().usingServer(url).withCapabilities(capabilities).build();
    },

    async stop() {
      await Promise.all(clients.map(stop));
      await stop(webDriver);
      await stop(xvfb);
    },
  };
}
