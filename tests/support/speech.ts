// Recorded phrases, and a transcription server on loopback that knows them by their sound.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { REPOSITORY } from "./programs";

/** Spoken by eSpeak NG, as 16 kHz mono WAV. */
export const [FIX, SHOW] = ["Fix the failing test", "Show me the orders"];
export const fileOf = (phrase) =>
  join(REPOSITORY, "tests/fixtures/speech", `${phrase.toLowerCase().replaceAll(" ", "-")}.wav`);

const HEADER_BYTES = 44;
/** 50 ms */
const PIECE = 800;

const samplesOf = (wav) => new Int16Array(new Uint8Array(wav.subarray(HEADER_BYTES)).buffer);

/** Whether the header says what the phrases' do, and the true length. */
const hasFormat = (wav) =>
  wav.subarray(8, 40).equals(readFileSync(fileOf(FIX)).subarray(8, 40)) &&
  wav.readUInt32LE(40) === wav.length - HEADER_BYTES;

function occursIn(sound, piece) {
  for (let at = 0; at + PIECE <= sound.length; at++) {
    let [both, one, other] = [0, 0, 1];
    for (let index = 0; index < PIECE; index += 5) {
      both += piece[index] * sound[at + index];
      one += piece[index] ** 2;
      other += sound[at + index] ** 2;
    }
    if (both / Math.sqrt(one * other) > 0.9) return true;
  }
  return false;
}

/** The share of a phrase's loud pieces that are in `wav`. Each is sought alone, since a busy machine drops some. */
function shareOf(phrase, wav) {
  const [spoken, sound] = [samplesOf(readFileSync(fileOf(phrase))), samplesOf(wav)];
  const pieces = Array.from({ length: spoken.length / PIECE }, (_, index) =>
    spoken.subarray(index * PIECE).slice(0, PIECE),
  );
  const loud = pieces.filter((piece) => piece.some((sample) => sample > 8000));
  return loud.filter((piece) => occursIn(sound, piece)).length / loud.length;
}

/**
 * Answers with the phrase that it hears, or with the next of `steps`: `{ status, body, headers }`, or a function from
 * the phrase to one. Requests gather in `requests`.
 */
export async function speechServer() {
  const [requests, steps] = [[], []];
  const server = createServer(async (incoming, response) => {
    const { url: path, headers } = incoming;
    const form = await new Response(await buffer(incoming), { headers }).formData();
    const { file, ...fields } = Object.fromEntries(form);
    const wav = Buffer.from(await file.arrayBuffer());
    const heard = hasFormat(wav) ? ([FIX, SHOW].find((phrase) => shareOf(phrase, wav) > 0.4) ?? "") : "";
    requests.push({ path, key: headers.authorization, fields, name: file.name, wav, heard });
    const step = steps.shift() ?? { body: { text: heard } };
    const answer = typeof step === "function" ? await step(heard) : step;
    response.writeHead(answer.status ?? 200, answer.headers);
    response.end(typeof answer.body === "string" ? answer.body : JSON.stringify(answer.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, requests, steps, close };
}
