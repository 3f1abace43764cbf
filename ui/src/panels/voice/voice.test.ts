import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { cancel, MAX_SECONDS, receive, toggle, useDictations } from "./dictation";
import { readForm, type Saved } from "./form";
import { toWav } from "./wav";

const call = vi.hoisted(() => vi.fn());
vi.mock("../../ipc", async () => ({ ...(await import("../../ipc/transport")), core: { call }, isDesktop: false }));
vi.mock("./SettingsDialog", () => ({}));

const RATE = 8000;
const track = { stop: vi.fn(), addEventListener() {} };
const stream = { getTracks: () => [track] };
const getUserMedia = vi.fn();
const tap = new EventTarget();
const close = vi.fn();

class AudioNode {
  connect = () => this;
}

beforeEach(() => {
  vi.useFakeTimers();
  getUserMedia.mockResolvedValue(stream);
  call.mockImplementation(async (command) => (command === "voice_get" ? {} : { text: "hello" }));
  vi.stubGlobal("navigator", { mediaDevices: { getUserMedia } });
  vi.stubGlobal("BiquadFilterNode", AudioNode);
  vi.stubGlobal(
    "AudioContext",
    class {
      sampleRate = RATE;
      createScriptProcessor = () => tap;
      createMediaStreamSource = () => new AudioNode();
      async resume() {}
      close = close;
    },
  );
});

afterEach(() => {
  cancel("a");
  vi.resetAllMocks();
});

const settle = () => vi.advanceTimersByTimeAsync(500);
/** Into the right channel alone. */
function speak(seconds: number) {
  const inputBuffer = { getChannelData: (channel: number) => new Float32Array(seconds * RATE).fill(channel / 2) };
  tap.dispatchEvent(Object.assign(new Event("audioprocess"), { inputBuffer }));
}

async function start() {
  toggle("a");
  await settle();
}

test.each([
  ["NotAllowedError", "The microphone was refused"],
  ["NotFoundError", "No microphone was found"],
  ["NotReadableError", "Another program may be using it"],
])("%s is put into words", async (name, words) => {
  getUserMedia.mockRejectedValue(new DOMException("", name));
  await start();
  expect(useDictations.get("a")).toMatchObject({ phase: "failed", problem: expect.stringContaining(words) });
});

test("a microphone that opens after the user has given up is released", async () => {
  getUserMedia.mockReturnValue(new Promise((allow) => setTimeout(allow, 700, stream)));
  await start();
  cancel("a");
  await settle();
  expect(track.stop).toHaveBeenCalled();
  speak(1);
  expect(useDictations.get("a")).toBeUndefined();
});

test("a microphone that sends nothing is released and named", async () => {
  await start();
  await vi.advanceTimersByTimeAsync(10_000);
  expect(useDictations.get("a")).toMatchObject({ problem: expect.stringContaining("sends no sound") });
  expect(track.stop).toHaveBeenCalled();
});

test("at the limit a recording ends by itself, and is small enough for the core", async () => {
  await start();
  speak(MAX_SECONDS);
  expect(close).toHaveBeenCalled();
  expect(track.stop).toHaveBeenCalled();
  expect((call.mock.lastCall![1].base64.length * 3) / 4).toBeLessThan(10 * 2 ** 20);
});

test("a node that leaves the screen ends its recording, and gets the text when it is back", async () => {
  const [before, after] = [vi.fn(), vi.fn()];
  const leave = receive("a", before);
  await start();
  speak(1);
  leave();
  speak(0.5);
  await settle();
  expect(track.stop).toHaveBeenCalled();
  const leaveAgain = receive("a", after);
  await settle();
  expect([before.mock.calls, after.mock.calls]).toEqual([[], [["hello"]]]);
  leaveAgain();
});

test("text that its input refuses is kept for another try", async () => {
  const receiver = vi.fn().mockImplementationOnce(() => {
    throw new Error("Not now.");
  });
  const leave = receive("a", receiver);
  await start();
  speak(1);
  toggle("a");
  await vi.advanceTimersByTimeAsync(1000);
  const failed = useDictations.get("a");
  expect(failed).toMatchObject({ problem: "Not now.", text: "hello" });
  if (failed?.phase === "failed") failed.retry?.();
  expect(receiver.mock.calls).toEqual([["hello"], ["hello"]]);
  expect(useDictations.get("a")).toBeUndefined();
  leave();
});

test.each([44_100, 48_000, 8000])("a tone at %i Hz keeps its pitch and length, and is clipped", (rate) => {
  const tone = (index: number, at: number) => 1.2 * Math.sin((2 * Math.PI * 200 * index) / at);
  const sound = Float32Array.from({ length: rate }, (_, index) => tone(index, rate));
  const samples = new Int16Array(toWav([sound.slice(0, 1000), sound.slice(1000)], rate).buffer, 44);
  expect(samples).toHaveLength(16_000);
  const errors = [...samples.slice(0, -1)].map(
    (it, index) => it / 0x7fff - Math.max(-1, Math.min(1, tone(index, 16_000))),
  );
  expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.01);
});

test("the form keeps a key for the same server, and takes none to another", () => {
  const saved: Saved = { settings: { base_url: "https://a.test/v1", api_key_env: "A_KEY" }, key: "environment" };
  expect(readForm(saved, { url: "https://a.test/v2" }).change.settings.api_key_env).toBe("A_KEY");
  for (const url of ["https://b.test/v1", "http://a.test/v1", "https://a.test:8443/v1"]) {
    expect(readForm(saved, { url })).toMatchObject({
      leavesKey: true,
      change: { settings: { api_key_env: undefined } },
    });
  }
  const stored: Saved = { settings: { base_url: "https://a.test" }, key: "keyring" };
  expect(readForm(stored, { model: "large" })).toMatchObject({ isComplete: true, change: { key: undefined } });
  expect(readForm(stored, { source: "none" }).change.key).toBe("");
  expect(readForm(stored, { url: "https://b.test", source: "keyring" }).isComplete).toBe(false);
});
