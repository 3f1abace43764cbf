// Opens the microphone, and names what keeps it from opening.

import { isDesktop, toApiError } from "../../ipc";
import { t } from "../../locales";
import { WAV_RATE } from "./wav";

/** About 180 ms, which is how long the page can be busy before sound is lost. */
const BLOCK = 8192;

export interface Listener {
  heard(block: Float32Array, rate: number): void;
  /** The device has gone, or the system has taken it away. */
  ended(): void;
}

function explain(error: unknown): string {
  switch (error instanceof Object && "name" in error && error.name) {
    // With no device, WebKitGTK says that none meets the constraints.
    case "NotFoundError":
    case "OverconstrainedError":
      return t("voice.problem.noMicrophone");
    case "NotAllowedError":
    case "SecurityError":
      return t(isDesktop ? "voice.problem.refusedBySystem" : "voice.problem.refusedByBrowser");
    case "NotReadableError":
    case "AbortError":
      return t("voice.problem.inUse");
    default:
      return t("voice.problem.other", { cause: toApiError(error).message });
  }
}

/**
 * Gives each block of the channel that has been loudest. A mix would halve a microphone that is on one channel alone,
 * and would hollow out the sound in WebKitGTK, whose channels can slip apart by a few milliseconds.
 */
function followLoudest() {
  const energies: [number, number] = [0, 0];
  let channel: 0 | 1 = 0;
  return (buffer: AudioBuffer) => {
    for (const index of [0, 1] as const) {
      for (const sample of buffer.getChannelData(index)) energies[index] += sample * sample;
    }
    const other = channel === 0 ? 1 : 0;
    if (energies[other] > 4 * energies[channel]) channel = other;
    return buffer.getChannelData(channel).slice();
  };
}

async function connect(listener: Listener, signal: AbortSignal) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const release = () => stream.getTracks().forEach((track) => track.stop());
  if (signal.aborted) return release();
  signal.addEventListener("abort", release);
  for (const track of stream.getTracks()) track.addEventListener("ended", listener.ended, { signal });

  // At the device's own rate, since Firefox connects a microphone at no other. WebKit frees a source only on `close`.
  const audio = new AudioContext();
  signal.addEventListener("abort", () => void audio.close());
  // Deprecated, but with an AudioWorklet WebKitGTK 2.50 now and then crashes or freezes as a context starts or stops.
  const tap = audio.createScriptProcessor(BLOCK, 2, 1);
  const pick = followLoudest();
  tap.addEventListener("audioprocess", ({ inputBuffer }) => listener.heard(pick(inputBuffer), audio.sampleRate), {
    signal,
  });
  // What the file's rate cannot hold would come back in it as noise.
  const lowPass = () => new BiquadFilterNode(audio, { type: "lowpass", frequency: WAV_RATE * 0.44, Q: -3 });
  // The tap puts out silence, but only a graph that leads somewhere is run.
  audio.createMediaStreamSource(stream).connect(lowPass()).connect(lowPass()).connect(tap).connect(audio.destination);
  void audio.resume().catch(() => {});
}

/** Listens until `signal` aborts, which releases the device. Abort it after a failure too. */
export async function openMicrophone(listener: Listener, signal: AbortSignal) {
  if (!navigator.mediaDevices?.getUserMedia) throw new Error(t("voice.problem.unsupported"));
  await connect(listener, signal).catch((cause) => Promise.reject(new Error(explain(cause), { cause })));
}
