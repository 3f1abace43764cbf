// A node's dictation, from the microphone to its input. Only one records at a time.

import { core, type NodeId, toApiError } from "../../ipc";
import { createMapStore } from "../../kit/mapStore";
import { t } from "../../locales";
import { toBase64 } from "../../nodes/document/bytes";
import { openMicrophone } from "./microphone";
import { openVoiceSettings } from "./SettingsDialog";
import { peakOf, toWav } from "./wav";

/** As base64, this still fits in one request. */
export const MAX_SECONDS = 300;
/** −50 dB, which is below the noise of most live microphones. */
const SILENCE = 0.003;
/** The last syllable is still on its way from the device when the key comes up. */
const TAIL_SECONDS = 0.25;
/** A busy machine may deliver that tail late. */
const TAIL_PATIENCE_MS = 1000;
const STALL_MS = 10_000;

export type Dictation =
  | { phase: "opening" | "transcribing" }
  | { phase: "recording"; seconds: number; peak: number }
  /** Its node is not on screen. */
  | { phase: "waiting"; text: string }
  | { phase: "failed"; problem: string; text?: string; retry?: () => void; isProviders?: boolean };

/** It throws if the input cannot take text now. */
type Receiver = (text: string) => void;

export const useDictations = createMapStore<Dictation>();
const receivers = new Map<NodeId, Receiver>();
/** Aborted when a node's dictation is cancelled or replaced. */
const attempts = new Map<NodeId, AbortController>();
let recorder: { node: NodeId; finish(): void; stop(): void } | undefined;

export const canDictate = (node: NodeId) => receivers.has(node);

/** The node for which the microphone is open, or being opened. */
export const listeningNode = () => recorder?.node;

export function cancel(node: NodeId) {
  attempts.get(node)?.abort();
  attempts.delete(node);
  useDictations.set(node);
}

/** Whether a failure has left a recording or a transcript to try again. */
export function isKept(node: NodeId) {
  const dictation = useDictations.get(node);
  return dictation?.phase === "failed" && dictation.retry !== undefined;
}

/** Clears a failure that has left nothing. */
export function dismissNotice(node: NodeId) {
  if (useDictations.get(node)?.phase === "failed" && !isKept(node)) cancel(node);
}

function begin(node: NodeId, dictation: Dictation): AbortSignal {
  attempts.get(node)?.abort();
  const attempt = new AbortController();
  attempts.set(node, attempt);
  useDictations.set(node, dictation);
  return attempt.signal;
}

const fail = (node: NodeId, problem: string, more = {} as Partial<Dictation & { phase: "failed" }>) =>
  void begin(node, { phase: "failed", problem, ...more });

function deliver(node: NodeId, text: string) {
  const receiver = receivers.get(node);
  if (!receiver) return void begin(node, { phase: "waiting", text });
  try {
    receiver(text);
    cancel(node);
  } catch (error) {
    fail(node, toApiError(error).message, { text, retry: () => deliver(node, text) });
  }
}

async function transcribe(node: NodeId, base64: string) {
  const signal = begin(node, { phase: "transcribing" });
  const retry = () => void transcribe(node, base64);
  const answer = await core.call("voice_transcribe", { base64 }).catch(toApiError);
  if (signal.aborted) return;
  if ("message" in answer) fail(node, answer.message, { retry, isProviders: true });
  else if (answer.text === "") fail(node, t("voice.problem.noWords"), { retry, isProviders: true });
  else deliver(node, answer.text);
}

async function record(node: NodeId) {
  const signal = begin(node, { phase: "opening" });
  const blocks: Float32Array[] = [];
  let [rate, seconds, loudest, end] = [0, 0, 0, MAX_SECONDS];

  function stop() {
    if (signal.aborted) return;
    if (blocks.length === 0) fail(node, t("voice.problem.early"));
    else if (loudest < SILENCE) fail(node, t("voice.problem.silence"));
    else void transcribe(node, toBase64(toWav(blocks, rate)));
  }
  function heard(block: Float32Array, blockRate: number) {
    const peak = peakOf(block);
    blocks.push(block);
    [rate, seconds, loudest] = [blockRate, seconds + block.length / blockRate, Math.max(loudest, peak)];
    if (seconds >= end) stop();
    else useDictations.set(node, { phase: "recording", seconds, peak });
  }
  function stopAfterTail() {
    if (blocks.length === 0) return stop();
    end = Math.min(end, seconds + TAIL_SECONDS);
    setTimeout(stop, TAIL_PATIENCE_MS);
  }

  const self = (recorder = { node, stop, finish: stopAfterTail });
  signal.addEventListener("abort", () => recorder === self && (recorder = undefined));
  try {
    const isSetUp = await core.call("voice_get", {});
    if (signal.aborted) return;
    if (!isSetUp) {
      cancel(node);
      return await openVoiceSettings();
    }
    await openMicrophone({ heard, ended: stop }, signal);
    setTimeout(() => signal.aborted || blocks.length > 0 || fail(node, t("voice.problem.stalled")), STALL_MS);
  } catch (error) {
    if (!signal.aborted) fail(node, toApiError(error).message);
  }
}

/** Ends the recording, if it is this node's, and has it transcribed. */
export const finish = (node: NodeId) => recorder?.node === node && recorder.finish();

export function toggle(node: NodeId) {
  if (recorder?.node === node) return recorder.finish();
  recorder?.stop();
  if (useDictations.get(node)?.phase !== "transcribing") void record(node);
}

/** Gives a node's transcripts to `receiver`. When that ends so does a recording, which nothing would show. */
export function receive(node: NodeId, receiver: Receiver): () => void {
  receivers.set(node, receiver);
  const dictation = useDictations.get(node);
  // The input beside the button may be set up only after it.
  if (dictation?.phase === "waiting")
    setTimeout(() => useDictations.get(node) === dictation && deliver(node, dictation.text));
  return () => {
    if (receivers.get(node) !== receiver) return;
    receivers.delete(node);
    finish(node);
  };
}
