// What the UI needs from a connection to the core, whichever program hosts it.

import type { ApiError, Commands, CoreEvent, NodeId } from "./generated";

export type Command = keyof Commands;
export type Body<C extends Command> = Commands[C]["body"];
export type Reply<C extends Command> = Commands[C]["result"];

export interface EventSink {
  event(event: CoreEvent): void;
  /** The stream broke. If it comes back, it starts with a `hello`. */
  dropped(error: ApiError): void;
}

export interface FrameSink {
  /** `ack` tells the core that the frame was parsed, so that it may send more. */
  frame(frame: Uint8Array, ack: () => void): void;
  refused(error: ApiError): void;
}

export interface Transport {
  /** Rejects with an `ApiError`. */
  call<C extends Command>(command: C, body: Body<C>): Promise<Reply<C>>;
  /** Lasts as long as the page. */
  subscribe(sink: EventSink): void;
  /** Attaches a terminal viewer, and returns what detaches it. */
  attach(node: NodeId, history: boolean, sink: FrameSink): () => void;
}

/** Gives anything that was thrown the shape of the core's errors. */
export function toApiError(error: unknown): ApiError {
  if (typeof error === "object" && error !== null && "message" in error) {
    const isFromCore = "code" in error && typeof error.code === "string";
    return isFromCore ? (error as ApiError) : { code: "internal", message: String(error.message) };
  }
  return { code: "internal", message: String(error) };
}
