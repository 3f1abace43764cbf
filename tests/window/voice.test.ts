// Dictation in the real window: recorded speech goes through a sound server and the webview to a transcription server.

import { afterAll, beforeAll, expect, test } from "vitest";
import { builtin } from "../support/builtin";
import { configOf, KEY, WITH_KEY } from "../support/providers";
import { add } from "../support/serve";
import { fileOf, FIX, SHOW, speechServer } from "../support/speech";
import { audit } from "./audit";
import { Scene } from "./scene";
import { startSound } from "./sound";
import { button, DIALOG, eventually, node } from "./user";

const scene = new Scene();
const PANEL = "[data-dictation]";
const COMPOSER = `${node("Chat")} textarea`;
const microphone = (label) => `${node(label)} [data-dictate]`;
/** Keeps every byte that it is sent. */
const recorder = (id, y, first = "") =>
  add(id, "agent", {
    driver: "command",
    command: ["sh", "-c", `${first} stty raw; echo ready; exec cat > ${id}.keys`],
    ...{ label: id, x: 620, y, width: 460, height: 220 },
  });

let user, sound, server;
beforeAll(async () => {
  [sound, server] = await Promise.all([startSound(scene.folders.root), speechServer()]);
});
afterAll(() => Promise.all([sound?.stop(), server?.close()]));

const draft = () => user.driver.executeScript("return document.querySelector(arguments[0]).value", COMPOSER);
const xdotool = (...args) => scene.display.run("xdotool", ...args);
const isReleased = () => eventually(sound.isRecording).toBe(false);
async function say(phrase) {
  await user.sees([PANEL, "Listening"]);
  await sound.say(fileOf(phrase));
}

test("until a provider is set up the button leads to the settings, and no microphone is then named", async () => {
  await scene.arrange(
    builtin("chat", { label: "Chat", x: 20, y: 80, width: 560, height: 480 }),
    recorder("plain", 80),
    recorder("bracketed", 340, String.raw`printf '\033[?2004h'; rm -f says; mkfifo says; cat 0<> says &`),
  );
  user = await scene.openProject({ ...sound.env, ...WITH_KEY });
  await user.click(microphone("Chat"));
  await user.typeIn("[name=url]", `${server.url}/v1\twhisper-1\ten`);
  await eventually(() => user.text("[name=language]")).toBe("en");
  await user.click(button("Environment variable", DIALOG));
  await user.click("[name=variable]");
  await user.typeIn("[name=variable]", "LOCAL_PASSPORT");
  await eventually(() => user.text("[name=variable]")).toBe("LOCAL_PASSPORT");
  await scene.portray("voice-settings");
  await user.click(button("Save", DIALOG));
  await user.seesNo(DIALOG);
  expect(configOf(scene.folders)).toContain(`[voice]\nbase_url = "${server.url}/v1"`);

  await user.click(microphone("Chat"));
  await user.sees([`${PANEL} [role=alert]`, "No microphone was found"]);
  await scene.portray("voice-no-microphone");
  await user.typeIn(COMPOSER, "Please:");
  await user.seesNo(PANEL);
  expect(server.requests).toEqual([]);
});

test("holding the button puts what was said in the composer, unsent, and frees the microphone", async () => {
  await sound.plugIn();
  await user.point(microphone("Chat"));
  await xdotool("mousedown", 1);
  const level = () =>
    user.driver.executeScript("return +document.querySelector('[role=meter][aria-label^=Mic]')?.ariaValueNow");
  const meter = user.sees([PANEL, "Listening"]).then(() => expect.poll(level, { interval: 20 }).toBeGreaterThan(30));
  await Promise.all([say(FIX), meter.then(() => scene.portray("voice-listening"))]);
  expect(await sound.isRecording()).toBe(true);
  await xdotool("mouseup", 1);
  await eventually(draft).toContain(`Please: ${FIX}`);
  await isReleased();
  expect(server.requests).toMatchObject([
    {
      path: "/v1/audio/transcriptions",
      key: `Bearer ${KEY}`,
      fields: { model: "whisper-1", language: "en" },
      heard: FIX,
    },
  ]);
  await user.sees([`${node("Chat")} [data-status]`, "Idle"]);
});

test("holding the key types one line into an agent's terminal, with no Enter and no control character", async () => {
  server.steps.push((heard) => ({ body: { text: `${heard}\r\n\x1b[201~\x03now\n` } }));
  await eventually(() => user.screen("plain")).toContain("ready");
  await user.click(`${node("plain")} [data-screen]`);
  await user.sees(`${node("plain")} [data-screen]:focus-within`);
  await xdotool("keydown", "ctrl+shift+space");
  await say(SHOW);
  await xdotool("keyup", "ctrl+shift+space");
  await eventually(() => scene.read("plain.keys")).toBe(`${SHOW} [201~ now `);
});

test("Esc cancels without reaching the agent, and silence is not uploaded", async () => {
  await user.press("ctrl+shift+space");
  await user.sees([PANEL, "Listening"]);
  await user.press("Escape");
  await user.seesNo(PANEL);
  await isReleased();

  await user.click(microphone("plain"));
  await user.sees([PANEL, "Listening"]);
  await user.click(microphone("plain"));
  await user.sees([PANEL, "Nothing was heard"]);
  await user.press("Escape");
  await user.seesNo(PANEL);
  await user.type("!");
  await eventually(() => scene.read("plain.keys")).toBe(`${SHOW} [201~ now !`);
  expect(server.requests).toHaveLength(2);
});

test("a click starts and ends a recording, which outlasts a failed upload and the agent's own question", async () => {
  server.steps.push({ status: 401, body: { error: { message: `Incorrect API key ${KEY}` } } });
  await user.click(microphone("bracketed"));
  await say(FIX);
  await user.sees(`${node("bracketed")} [data-screen]:focus-within`);
  await user.click(microphone("bracketed"));
  await user.sees([PANEL, "answered 401: Incorrect API key [redacted]. Check the key in LOCAL_PASSPORT."]);
  await isReleased();
  await scene.portray("voice-failed");
  await audit(user, "a failed dictation", PANEL);
  const report = (state) => scene.write("says", `\x1b]7501;state=${state}\x1b\\`);
  const asking = [`${node("bracketed")} [data-status]`, "Needs you"];
  report("blocked");
  await user.sees(asking);
  await user.click(button("Try again", PANEL));
  await user.sees([PANEL, "these words could answer it"]);
  await user.sees([`${PANEL} blockquote`, FIX]);
  await scene.portray("voice-held");
  await user.press("Escape");
  await eventually(() => scene.read("bracketed.keys")).toBe("\x1b");
  report("idle");
  await user.seesNo(asking);
  await user.click(button("Try again", PANEL));
  await eventually(() => scene.read("bracketed.keys")).toBe(`\x1b\x1b[200~${FIX} \x1b[201~`);
  expect(server.requests[3].wav.equals(server.requests[2].wav)).toBe(true);
  await user.seesNo(PANEL);
});
