// One conversation's messages: loaded a page at a time, and kept current from events by their revisions.

import { create } from "zustand";
import type { ApiError, ChatDelta, ChatMessage, ChatQuery } from "../../../ipc/generated";
import { toApiError } from "../../../ipc/transport";

export const PAGE = 50;

interface State {
  /** By index, with holes where a page has not been loaded. Absent until the last one has. */
  messages?: readonly (ChatMessage | undefined)[];
  error?: ApiError;
}

type Fetch = (page: Omit<ChatQuery, "id">) => Promise<ChatMessage[]>;

/** After a crash, the core ends a message at the revision that it had stored, which may be an earlier one. */
const supersedes = (message: ChatMessage, known?: ChatMessage) =>
  !known || message.revision > known.revision || (!!message.ending && !known.ending);

export class Transcript {
  readonly store = create<State>(() => ({}));
  readonly #fetch: Fetch;
  /** By their `before`. */
  readonly #loading = new Set<number>();
  /** The events that wait for the last page. */
  #held?: (() => void)[];

  constructor(fetch: Fetch) {
    this.#fetch = fetch;
  }

  /** Loads the last page, at first and whenever events may have been missed. */
  async refresh() {
    const held: (() => void)[] = (this.#held = []);
    const page = await this.#page({ limit: PAGE });
    if (this.#held !== held) return;
    this.#held = undefined;
    if (!page) return;
    // An earlier one that was open has ended since, and is loaded again when it is wanted.
    const kept = this.store
      .getState()
      .messages?.map((it) => (it?.ending || it?.index === page.at(-1)?.index ? it : undefined));
    this.#merge(page, kept ?? []);
    held.forEach((apply) => apply());
  }

  /** Loads those that are missing from `first` to `last`. */
  want(first: number, last: number) {
    const { messages = [], error } = this.store.getState();
    for (let index = Math.max(0, first); !error && index <= Math.min(last, messages.length - 1); index++) {
      if (!messages[index]) void this.#loadAround(index);
    }
  }

  put(message: ChatMessage) {
    const { messages } = this.store.getState();
    if (this.#held) this.#held.push(() => this.put(message));
    else if (messages) this.#merge([message], messages);
  }

  grow(delta: ChatDelta) {
    if (this.#held) return void this.#held.push(() => this.grow(delta));
    const known = this.store.getState().messages?.[delta.index];
    if (known && known.revision >= delta.revision) return;
    const last = known?.parts.at(-1);
    if (known?.revision !== delta.revision - 1 || (last?.type !== "text" && last?.type !== "reasoning")) {
      return void this.refresh();
    }
    const parts = known.parts.with(-1, { ...last, text: last.text + delta.text });
    this.put({ ...known, revision: delta.revision, parts });
  }

  async #loadAround(index: number) {
    const before = index - (index % PAGE) + PAGE;
    if (this.#loading.has(before)) return;
    this.#loading.add(before);
    const page = await this.#page({ before, limit: PAGE });
    this.#loading.delete(before);
    if (page?.length) this.#merge(page, this.store.getState().messages ?? []);
  }

  async #page(query: Parameters<Fetch>[0]) {
    try {
      const page = await this.#fetch(query);
      if (this.store.getState().error) this.store.setState({ error: undefined });
      return page;
    } catch (error) {
      this.store.setState({ error: toApiError(error) });
    }
  }

  #merge(page: ChatMessage[], into: NonNullable<State["messages"]>) {
    const messages = [...into];
    for (const message of page) if (supersedes(message, messages[message.index])) messages[message.index] = message;
    this.store.setState({ messages });
  }
}
