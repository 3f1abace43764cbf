// What is kept of a conversation while its node is off the screen: its messages, the reader's place and the folds.

import { createContext, use } from "react";
import { useStore } from "zustand";
import { core, type NodeId, type Session, type SessionId } from "../../../ipc";
import { watchEvents } from "../../../ipc/events";
import { createMapStore } from "../../../kit/mapStore";
import { Transcript } from "./transcript";

/** The message at the top, and how many of its pixels are above the view. */
export interface Place {
  index: number;
  offset: number;
}

export class Reading {
  readonly id: SessionId;
  readonly node: NodeId;
  readonly isSubagent: boolean;
  readonly unfolded = createMapStore<boolean>();
  /** Absent while the reader is at the end. */
  place?: Place;
  #transcript?: Transcript;
  #readers = 0;

  constructor({ id, node, parent }: Session) {
    [this.id, this.node, this.isSubagent] = [id, node, parent !== undefined];
  }

  get transcript() {
    if (!this.#transcript) {
      this.#transcript = new Transcript((page) => core.call("sessions_messages", { id: this.id, ...page }));
      void this.#transcript.refresh();
    }
    return this.#transcript;
  }

  /** Its messages, unless they have been let go. */
  get loaded() {
    return this.#transcript;
  }

  /** Keeps its messages until the returned function is called, and then for as long as it is among the latest. */
  hold() {
    this.#readers++;
    resting.delete(this);
    return () => {
      if (--this.#readers === 0) resting.add(this);
      for (const oldest of [...resting].slice(0, -MAX_RESTING)) {
        resting.delete(oldest);
        oldest.#transcript = undefined;
      }
    };
  }

  rememberPlace(place?: Place) {
    this.place = place;
  }
}

const MAX_RESTING = 8;
const readings = new Map<SessionId, Reading>();
const resting = new Set<Reading>();

export function readingOf(session: Session) {
  const reading = readings.get(session.id) ?? new Reading(session);
  readings.set(session.id, reading);
  // It is about to be held, and must not be the one that is let go meanwhile.
  if (resting.delete(reading)) resting.add(reading);
  return reading;
}

watchEvents((event) => {
  if (!event) readings.forEach((reading) => void reading.loaded?.refresh());
  else if (event.type === "chat") readings.get(event.message.session)?.loaded?.put(event.message);
  else if (event.type === "chat_delta") readings.get(event.delta.session)?.loaded?.grow(event.delta);
  else if (event.type === "session_removed") readings.delete(event.id);
});

export const ReadingContext = createContext<Reading>(null!);
export const useReading = () => use(ReadingContext);

export const useMessage = (index: number) => useStore(useReading().transcript.store, (it) => it.messages?.[index]);

/** `key` is unique in the conversation. */
export function useFold(key: string, atFirst = false) {
  const { unfolded } = useReading();
  const isOpen = useStore(unfolded, (all) => all.get(key) ?? atFirst);
  return { isOpen, toggle: () => unfolded.set(key, !isOpen) };
}
