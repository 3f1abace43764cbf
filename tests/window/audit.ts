// Has axe-core judge a part of the real window, in dark and in light.

import axe from "axe-core";
import { expect } from "vitest";
import type { Reader } from "./user";

const AUDIT = `
  const [selector, options, done] = arguments;
  const describe = ({ id, nodes }) =>
    nodes.map((it) => id + ": " + it.html.slice(0, 160) + " " + it.failureSummary.replace(/\\s+/g, " "));
  axe.run(selector, { resultTypes: ["violations"], ...options }).then(
    ({ violations, passes }) =>
      done(passes.length + violations.length === 0
        ? ["Nothing was checked."]
        : violations.filter(({ impact }) => impact === "serious" || impact === "critical").flatMap(describe)),
    (error) => done([String(error)]),
  );`;

interface Options {
  hasWorkspace?: boolean;
  /** Sets the theme outside the desktop window. */
  choose?(theme: string): Promise<unknown>;
}

async function setTheme(user: Reader, theme: string, { hasWorkspace = true, choose }: Options) {
  // The welcome screen has no settings, and follows the system.
  const script = hasWorkspace
    ? `__TAURI_INTERNALS__.invoke("settings_set", { theme: arguments[0] })`
    : `document.documentElement.dataset.theme = arguments[0]`;
  await (choose?.(theme) ?? user.driver.executeScript(script, theme));
  await user.sees(`html[data-theme=${theme}]`);
  await user.box("body");
}

/** Only colours differ between the themes, so the second is checked for those alone. */
export async function audit(user: Reader, name: string, selector = "html", how: Options = {}) {
  if (await user.driver.executeScript("return !window.axe")) await user.driver.executeScript(axe.source);
  const themes = (await user.count("html[data-theme=dark]")) ? ["dark", "light"] : ["light", "dark"];
  for (const [index, theme] of themes.entries()) {
    await setTheme(user, theme, how);
    const options = index === 0 ? {} : { runOnly: ["color-contrast", "link-in-text-block"] };
    const found = await user.driver.executeAsyncScript<string[]>(AUDIT, selector, options);
    expect.soft(found.join("\n"), `${name}, ${theme}`).toBe("");
  }
}
