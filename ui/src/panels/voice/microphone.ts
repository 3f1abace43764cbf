// Opens the microphone, and names what keeps it from opening.

import { isDesktop, toApiError } from "../../ipc";
import { t } from "../../locales";
// The page's policy allows no script from a data: address, which Vite would make of so small a file.
import tapUrl from "./tap.worklet.js?url&no-inline";
import { WAV_RATE } from "./wav";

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

async function connect(listener: Listener, signal: AbortSignal) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const release = () => stream.getTracks().forEach((track) => track.stop());
  if (signal.aborted) return release();
  signal.addEventListener("abort", release);
  for (const track of stream.getTracks()) track.addEventListener("ended", listener.ended, { signal });

  // At the device's own rate, since Firefox connects a microphone at no other.
  const audio = new AudioContext();
  signal.addEventListener("abort", () => void audio.close());
  await audio.audioWorklet.addModule(tapUrl);
  if (signal.aborted) return;
  const tap = new AudioWorkletNode(audio, "tap", { channelCount: 1, channelCountMode: "explicit" });
  tap.port.addEventListener("message", ({ data }) => listener.heard(data, audio.sampleRate), { signal });
  tap.port.start();
  // What the file's rate cannot hold would come back in it as noise.
  const lowPass = () => new BiquadFilterNode(audio, { type: "lowpass", frequency: WAV_RATE * 0.44, Q: -3 });
  // The tap puts out silence, but only a graph that leads somewhere is run.
  audio.createMediaStreamSource(stream).connect(lowPass()).connect(lowPass()).connect(tap).connect(audio.destination);
  void audio.resume().catch(() => {});
}

/** Listens until `signal` aborts, which releases the device. The caller must abort it after a failure too. */
export async function openMicrophone(listener: Listener, signal: AbortSignal) {
  if (!navigator.mediaDevices?.getUserMedia) throw new Error(t("voice.problem.unsupported"));
  await connect(listener, signal).catch((cause) => Promise.reject(new Error(explain(cause), { cause })));
}
