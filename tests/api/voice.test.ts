// The speech provider's settings, its key, and what its failures say.
import { readFileSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { startKeyring } from "../support/keyring";
import { addConfig, configOf, filesHolding, KEY, WITH_KEY } from "../support/providers";
import { folders, serve } from "../support/serve";
import { fileOf, FIX, SHOW, speechServer } from "../support/speech";

const recording = (phrase = FIX) => ({ base64: readFileSync(fileOf(phrase), "base64") });

async function provider() {
  const server = await speechServer();
  onTestFinished(server.close);
  return server;
}

test("the settings are checked, saved beside the user's comments, used and removed", async () => {
  const [box, server] = [folders(), await provider()];
  addConfig(box, "# Mine");
  const app = await serve(box);
  expect(await app.ok("voice/get")).toBeNull();
  expect(await app.refused("voice/transcribe", recording())).toMatchObject({ code: "not_found" });

  const before = configOf(box);
  for (const [settings, cause] of [
    [{ base_url: "localhost:8080" }, "begins with http"],
    [{ base_url: `${server.url}/v1?api_key=abc` }, "must not hold a password or a key"],
    [{ model: "a\r\nb" }, "`model` takes"],
    [{ language: "en gb" }, "`language` takes a code"],
    [{ api_key_env: "sk-123" }, "name of a variable"],
  ]) {
    const { message } = await app.refused("voice/set", { settings: { base_url: server.url, ...settings } });
    expect(message).toContain(cause);
  }
  expect(configOf(box)).toBe(before);

  for (const [end, path] of [
    ["/v1/", "/v1/audio/transcriptions"],
    ["/v1/audio/transcriptions", "/v1/audio/transcriptions"],
    ["/whisper?api-version=1", "/whisper/audio/transcriptions?api-version=1"],
    ["/inference", "/inference"],
  ]) {
    const settings = { base_url: server.url + end, model: "tiny", language: "en" };
    await app.ok("voice/set", { settings });
    expect(await app.ok("voice/get")).toEqual(settings);
    expect(await app.ok("voice/transcribe", recording(SHOW))).toEqual({ text: SHOW });
    const fields = { model: "tiny", language: "en", response_format: "json" };
    expect(server.requests.at(-1)).toMatchObject({ path, fields, name: "speech.wav", key: undefined });
  }
  await app.ok("voice/remove");
  expect(await app.ok("voice/get")).toBeNull();
  expect(configOf(box)).toContain("# Mine");

  addConfig(box, `[voice]\nbase_url = "${server.url}"\napi_key = "${KEY}"`);
  const { message } = await app.refused("voice/get");
  expect(message).toMatch(/line \d+: a key is never read from this file/);
  expect(message).not.toContain(KEY);
});

test("a transcript is one line, and each failure names its cause", async () => {
  const [box, server, other] = [folders(), await provider(), await provider()];
  addConfig(box, `[voice]\nbase_url = "${server.url}/v1"\napi_key_env = "LOCAL_PASSPORT"\nidle_seconds = 30`);
  const app = await serve(box, { ...WITH_KEY, PATCHBAY_LOG: "trace" });
  for (const [said, text] of [
    ["rm -rf\r\n\t\x1b[201~\x9b\x03 .\u2028é 日本", "rm -rf [201~ . é 日本"],
    [" Segments end mid-wo\nrd here.\n And go on.\n", "Segments end mid-word here. And go on."],
    [" [BLANK_AUDIO]\n", ""],
  ]) {
    server.steps.push({ body: { text: said } });
    expect(await app.ok("voice/transcribe", recording())).toEqual({ text });
  }
  server.steps.push({ status: 307, headers: { location: "/v1/audio/transcriptions/" } });
  expect(await app.ok("voice/transcribe", recording())).toEqual({ text: FIX });

  for (const [step, cause] of [
    [
      { status: 401, body: { error: { message: `Bad key ${KEY}` } } },
      "Bad key [redacted]. Check the key in LOCAL_PASSPORT",
    ],
    [{ status: 404, body: "<html>" }, "answered 404: Not Found. Check its `base_url` and `model`"],
    [{ status: 413, body: "" }, "Make a shorter recording"],
    [{ status: 503, body: { error: "Loading" } }, "answered 503: Loading"],
    [{ status: 307, headers: { location: other.url } }, "redirects to another address"],
    [{ body: "<html>" }, "did not answer with JSON"],
    [{ body: { text: 7 } }, "answered without a transcript"],
    [{ body: { error: "failed to read audio data" } }, "reported an error: failed to read audio data"],
  ]) {
    server.steps.push(step);
    const { message } = await app.refused("voice/transcribe", recording());
    expect(message).toMatch(/^The speech provider /);
    expect(message).toContain(cause);
  }
  expect(other.requests).toEqual([]);

  const refusal = async (base64) => (await app.refused("voice/transcribe", { base64 })).message;
  expect(await refusal("%")).toContain("`base64` is not valid");
  expect(await refusal(btoa("OggS"))).toContain("not a WAV file");
  expect(await refusal(Buffer.alloc(10 * 2 ** 20 + 1).toString("base64"))).toContain("at most 10 MiB");
  server.close();
  expect(await refusal(recording().base64)).toMatch(/is not running at|broke off/);
  expect(await refusal(recording().base64)).toContain(`is not running at ${server.url}`);
  await app.ok("voice/set", { settings: { base_url: other.url, api_key_env: "UNSET_PASSPORT" } });
  expect(await app.ok("voice/status")).toEqual({ key: "environment", problem: await refusal(recording().base64) });
  await app.stop();
  expect(filesHolding(box, KEY)).toEqual([]);
});

test("a key in the keyring is in no file, and goes only to the address that it was stored for", async () => {
  const [box, first, second] = [folders(), await provider(), await provider()];
  const app = await serve(box, { ...(await startKeyring(box)), PATCHBAY_LOG: "trace" });
  async function keySentTo(server, change = {}) {
    await app.ok("voice/set", { settings: { base_url: server.url }, ...change });
    await app.ok("voice/transcribe", recording());
    return [server.requests.at(-1).key, (await app.ok("voice/status")).key];
  }
  expect(await keySentTo(first, { key: `${KEY}\n` })).toEqual([`Bearer ${KEY}`, "keyring"]);
  expect(await keySentTo(second)).toEqual([undefined, "none"]);
  expect(await keySentTo(first)).toEqual([`Bearer ${KEY}`, "keyring"]);
  expect(await keySentTo(first, { key: "" })).toEqual([undefined, "none"]);
  await keySentTo(first, { key: KEY });
  await app.ok("voice/remove");
  expect(await keySentTo(first)).toEqual([undefined, "none"]);
  await app.stop();
  expect(filesHolding(box, KEY)).toEqual([]);
});
