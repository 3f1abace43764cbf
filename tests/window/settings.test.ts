// The settings window, and mistakes in config.toml.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { audit } from "./audit";
import { Scene } from "./scene";
import { button, DIALOG, eventually, type User } from "./user";

const scene = new Scene();
let user: User;

const CONFIG = "../data/config.toml";
const SETTINGS = `${DIALOG}:has([role=tablist][aria-label=Settings])`;
const THEME = process.env.PATCHBAY_SCREENSHOTS ?? "dark";
const config = () => scene.read(CONFIG)!;
const labelled = (label: string) => `${DIALOG} [aria-label="${label}"]`;

async function goTo(tab: string) {
  await user.click([`${SETTINGS} [role=tab]`, tab]);
  await user.sees([`${SETTINGS} h2`, tab]);
}

async function fill(label: string, text: string) {
  await user.click([`${DIALOG} label`, label]);
  await user.typeIn(`${DIALOG} label`, text);
  if (!text.endsWith("\n")) await eventually(() => user.text(`${DIALOG} label :focus`)).toContain(text);
}

async function examine(name: string) {
  await scene.portray(name);
  await audit(user, name, DIALOG);
  await user.driver.executeScript(`__TAURI_INTERNALS__.invoke("settings_set", { theme: "${THEME}" })`);
  await user.sees(`html[data-theme=${THEME}]`);
}

test("a mistake does not stop the app, and its notice opens the text at its line", async () => {
  scene.write(CONFIG, `# Mine\ntheme = "${THEME}"\nfont_size = 200\nbanana = 1 # keep\n`);
  user = await scene.openTerminal();
  await user.sees(`html[data-theme=${THEME}]`);
  expect(await user.text("[data-mistake]")).toMatch(/config\.toml:3\s*font_size must be from 6 to 72/);
  await user.click(button("Open at line 3"));
  await eventually(() => user.text(".cm-focused .cm-activeLine")).toBe("font_size = 200");
  await scene.portray("settings-text");
  await audit(user, "a mistake");
  await user.sees([".cm-line", `theme = "${THEME === "dark" ? "light" : "dark"}"`]);

  await user.press("End", "BackSpace");
  await user.type("x");
  await user.sees([labelled("Mistakes"), "not TOML"]);
  await user.press("ctrl+s");
  await user.sees([`${DIALOG} [role=alert]`, "Nothing was saved"]);
  await user.press("BackSpace");
  await user.sees([".cm-activeLine", "font_size = 20"]);
});

test("unsaved text outlives the window, and does not overwrite a change made meanwhile", async () => {
  await user.press("Escape");
  await user.seesNo(DIALOG);
  scene.write(CONFIG, config().replace("200", "15"));
  await user.sees(["[data-mistake]", "banana"]);
  await user.command("Edit config.toml");
  await user.sees([".cm-line", "font_size = 20"]);
  await user.click(button("Save", DIALOG));
  await user.sees([`${DIALOG} [role=alert]`, "changed meanwhile"]);
  await user.click(button("Load the file"));
  await user.click([".cm-line", "font_size = 15"]);
  await user.typeIn(".cm-editor", " # larger");
  await user.press("ctrl+s");
  await eventually(config).toContain("font_size = 15 # larger");
  await user.press("Escape");
  await user.click('[data-mistake] [aria-label="Dismiss"]');
  await user.seesNo("[data-mistake]");
});

test("the controls change the file, and follow it", async () => {
  await user.press("ctrl+shift+comma");
  await user.click([`${labelled("Theme")} button`, "Pure black"]);
  await user.sees("html[data-theme=black]");
  scene.write(CONFIG, `tray = "off"\n${config().replace('"black"', `"${THEME}"`)}`);
  await user.sees([`${labelled("Tray icons")} [aria-checked=true]`, "None"]);
  await user.seesNo('[title="Not saved"]');
  await examine("settings-general");

  await goTo("Terminals");
  await user.click(labelled("Lines of history"), 3);
  await user.typeIn(labelled("Lines of history"), "99999999\n");
  await user.sees([`${DIALOG} [role=alert]`, "limit"]);
  await user.press("BackSpace", "BackSpace", "BackSpace", "BackSpace", "Return");
  await eventually(config).toContain("history_lines = 9999\n");
  await user.click(labelled("Change: Limits"));
  await user.sees("[name=run_seconds]");
  await user.press("Escape");
  await user.sees(`${labelled("Change: Limits")}:focus`);
});

test("search, rules and servers have forms", async () => {
  await goTo("Models");
  await user.click(labelled("Change: Web search"));
  await fill("Address", "http://127.0.0.1:9\n");
  await user.sees(['[data-setting="Web search"]', "SearXNG"]);
  await scene.portray("settings-models");

  await goTo("Rules");
  await user.click(labelled("Change: Rules for every workspace"));
  await user.click(button("Add", DIALOG));
  await user.typeIn("[data-rule]", "npm test *\n");
  await user.sees([SETTINGS, "1 rule is in config.toml"]);

  await goTo("Extensions");
  await user.click(button("Add an MCP server"));
  await user.typeIn(`${DIALOG} form`, "docs\n");
  await user.sees([`${DIALOG} [role=alert]`, "needs either"]);
  await fill("Command", "docs-server --root 'my notes'");
  await examine("settings-server");
  await user.click(button("Save", DIALOG));
  await user.click(labelled("Use docs"));
  await user.sees(`${labelled("Use docs")}[aria-checked=false]`);
  await scene.portray("settings-extensions");
  expect(config()).toContain('[mcp.docs]\ncommand = ["docs-server", "--root", "my notes"]\nenabled = false');
  for (const kept of ["# Mine", "banana = 1 # keep", 'pattern = "npm test *"']) expect(config()).toContain(kept);
  await user.click(labelled("Remove docs"));
  await user.click(button("Remove", `${DIALOG} [role=group]`));
  await eventually(config).not.toContain("docs");
});

test("the details of a provider, of its models and of dictation have forms", async () => {
  const provider = '[providers.local] # at home\napi = "ollama"\nbase_url = "http://127.0.0.1:9"\n';
  scene.write(CONFIG, `${config()}\n${provider}[voice]\nbase_url = "http://127.0.0.1:9/v1"\n`);
  await goTo("Models");
  await user.click(labelled("Seconds to wait for a transcription"), 3);
  await user.typeIn(labelled("Seconds to wait for a transcription"), "45\n");
  await eventually(config).toContain("idle_seconds = 45");

  await user.click(labelled("Set up a model of local"));
  await user.typeIn(`${DIALOG} form`, "qwen3.5:4b\t32768\t\t\tN\t\th\tinput=0.5");
  await user.sees(`${DIALOG} textarea:focus`);
  await eventually(() => user.text(`${DIALOG} textarea`)).toBe("input=0.5");
  await user.click(button("Save", DIALOG));
  await user.sees([`${DIALOG} [role=alert]`, "output"]);
  await fill("US dollars", "\noutput=2");
  await examine("settings-model");
  await user.click(button("Save", DIALOG));
  await user.sees(['[data-definition="qwen3.5:4b"]', "context"]);

  await user.click(labelled("Change: Provider local"));
  await user.typeIn(`${DIALOG} form`, "90\t\tX-Team=shop");
  await eventually(() => user.text(`${DIALOG} textarea`)).toBe("X-Team=shop");
  await user.click(button("Save", DIALOG));
  await user.sees(`${labelled("Change: Provider local")}:focus`);
  await examine("settings-provider");
  const { values } = await user.driver.executeScript('return __TAURI_INTERNALS__.invoke("config_get", {})');
  const model = { context: 32768, vision: false, reasoning_effort: "high", price: { input: 0.5, output: 2 } };
  expect(values.providers.local).toEqual({
    ...{ api: "ollama", base_url: "http://127.0.0.1:9", idle_seconds: 90, headers: { "X-Team": "shop" } },
    models: { "qwen3.5:4b": model },
  });

  await user.click(labelled("Remove qwen3.5:4b"));
  await user.click(button("Remove", `${DIALOG} [role=group]`));
  await eventually(config).not.toContain("qwen");
  expect(config()).toContain(provider);
});

test("the doctor's report is there, and the logs are exported", async () => {
  await goTo("Diagnostics");
  await user.sees("[data-finding=bash][data-status=ok]");
  await user.click(button("Export logs"));
  await user.sees("[data-export] code");
  expect(readFileSync(await user.text("[data-export] code"), "utf8")).toMatch(/banana[^]*opened/);
  await examine("settings-doctor");
});

test("the top bar opens it, and the language is set there", async () => {
  await user.press("Escape");
  await user.click('header [aria-label="Settings"]');
  await user.sees(labelled("Language"));
  await user.driver.executeScript("document.querySelector('select').focus()");
  await user.type("Esp");
  await eventually(config).toContain('language = "es"');
});
