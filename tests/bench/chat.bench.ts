// A chat of 5,000 messages against one of 50, in one window: the time of a frame while it streams and while it scrolls.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { builtin, chatModel, configure } from "../support/builtin";
import { seedConversation } from "../support/conversations";
import { eventually, node } from "../window/user";
import { settled } from "./support/gestures";
import { interleave, record } from "./support/measure";
import { arrange, openWindow } from "./support/window";

const LENGTHS = { Short: 50, Long: 5000 };
/** Large enough that nothing is summarised. */
const CONTEXT = 5_000_000;
const PARAGRAPH = "Each **order** is checked against `customers`, and those with none are listed.\n\n";
const ANSWER = `${PARAGRAPH.repeat(4)}\`\`\`sql\n${"SELECT id, total FROM orders;\n".repeat(8)}\`\`\`\n\n`.repeat(3);
/** With 30 ms between notches, 50 messages last for about as long. */
const NOTCHES = 40;

const log = (label) => `${node(label)} [data-conversation]`;

/** The mean time between the page's frames while `work` runs. */
async function frameTime({ driver }, work) {
  await driver.executeScript(`
    const times = (window.frameTimes = []);
    const frame = (at) => window.frameTimes === times && times.push(at) && requestAnimationFrame(frame);
    requestAnimationFrame(frame);`);
  await work();
  const times = await driver.executeScript("const times = frameTimes; frameTimes = null; return times");
  return (times.at(-1) - times[0]) / (times.length - 1);
}

test("a long chat streams and scrolls like a short one", async () => {
  const model = await chatModel({ context: CONTEXT });
  const place = (at) => ({ x: 20 + 700 * at, y: 20, width: 680, height: 760 });
  const box = await arrange(Object.keys(LENGTHS).map((label, at) => builtin(label, { label, ...place(at) })));
  configure(box, model, { context: CONTEXT });
  for (const [label, length] of Object.entries(LENGTHS)) await seedConversation(box, label, length);
  const window = await openWindow(box);
  const { user, driver, display } = window;
  const top = (label) => driver.executeScript("return document.querySelector(arguments[0]).scrollTop", log(label));

  /** It starts where the last round stopped, so that in the long chat each round loads messages and draws new ones. */
  async function scroll(label) {
    const { x, y, height } = await user.box(log(label));
    await user.click({ x: x + 40, y: y + height - 4 });
    if (label === "Short") await user.press("End");
    await settled(window);
    const from = await top(label);
    const time = await frameTime(window, () => display.run("xdotool", "click", "--repeat", NOTCHES, "--delay", 30, 4));
    expect(await top(label)).toBeLessThan(from - 1000);
    return time;
  }

  async function stream(label) {
    let begin, end;
    const [begun, ended] = [new Promise((it) => (begin = it)), new Promise((it) => (end = it))];
    const asked = model.requests.length;
    async function* words() {
      await begun;
      for (const word of ANSWER.match(/\S+\s*/g)) yield await sleep(10, word);
      end();
    }
    model.steps.push({ words: words() });
    await driver.executeScript(
      '__TAURI_INTERNALS__.invoke("messages_send", { node: arguments[0], text: "Go" })',
      label,
    );
    await eventually(() => model.requests.length).toBe(asked + 1);
    await settled(window);
    const time = await frameTime(window, () => (begin(), ended));
    await user.sees([`${node(label)} [data-status]`, "Idle"]);
    await user.sees([`${log(label)} [data-fence]`, "FROM orders;\nSELECT"]);
    return time;
  }

  for (const [work, measure] of Object.entries({ scrolling: scroll, streaming: stream })) {
    const { Long, Short } = await interleave({ Long: () => measure("Long"), Short: () => measure("Short") });
    record(`A frame of a chat of 5,000 messages, ${work}`, {
      unit: "ms",
      ours: Long,
      against: ["50 messages", Short],
      atMost: 1.25,
    });
  }
});
