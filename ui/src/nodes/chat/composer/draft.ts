// What is in one agent's composer, and its copy in the core. It outlives the component, which goes when its node is off screen.

import { createStore } from "zustand";
import type { ApiError, ChatDraft } from "../../../ipc/generated";
import { toApiError } from "../../../ipc/transport";

const SAVE_EVERY_MS = 300;
const EMPTY: ChatDraft = { text: "", files: [] };

export interface Shelf {
  get(): Promise<ChatDraft>;
  set(change: Partial<ChatDraft>): Promise<unknown>;
}

/** What a page that is going had not yet stored. */
export interface Unsaved {
  text: string;
  hasFiles: boolean;
}

interface State extends ChatDraft {
  /** While an earlier message is in the box: that message, and the text that it took the place of. */
  recall?: { message: string; aside: string };
  /** Why the last thing that was tried did not work. */
  error?: ApiError;
  saveError?: ApiError;
}

function join(...drafts: ChatDraft[]): ChatDraft {
  const texts = drafts.map(({ text }) => text).filter((text) => text !== "");
  return { text: texts.join("\n\n"), files: drafts.flatMap(({ files }) => files) };
}

const haveSameFiles = (a: ChatDraft, b: ChatDraft) =>
  a.files.length === b.files.length && a.files.every((file, at) => file === b.files[at]);
const areSame = (a: ChatDraft, b: ChatDraft) => a.text === b.text && haveSameFiles(a, b);

export class Draft {
  readonly store = createStore<State>(() => EMPTY);
  /** What the core has. Absent until that is known. */
  #saved?: ChatDraft;
  /** Messages that have left the box, and are not yet on their way. */
  #leaving: ChatDraft[] = [];
  /** Calls to the core can overtake each other, and an older text must not land on a newer one. */
  #queue = Promise.resolve();
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly shelf: Shelf,
    private readonly leftOver?: Unsaved,
  ) {
    this.store.subscribe(({ text, files, recall }, before) => {
      if (files !== before.files) this.#saveIn(0);
      else if (text !== before.text || recall !== before.recall) this.#saveIn(SAVE_EVERY_MS);
    });
    void this.save();
  }

  get state() {
    return this.store.getState();
  }

  /** Absent if the core has all of it. */
  get unsaved(): Unsaved | undefined {
    if (!this.#saved) return this.leftOver;
    const whole = this.#whole();
    return areSame(whole, this.#saved) ? undefined : { text: whole.text, hasFiles: whole.files.length > 0 };
  }

  write = (text: string) => this.store.setState({ text, error: undefined });

  fail = (error: unknown) => this.store.setState({ error: toApiError(error) });

  /** Shows an earlier message as `text`, or with none returns to the unsent text. */
  recall(message?: string, text = message) {
    const aside = this.state.recall?.aside ?? this.state.text;
    this.store.setState({ text: text ?? aside, recall: message === undefined ? undefined : { message, aside } });
  }

  /** Puts them ahead of what is in the box. */
  restore(...drafts: ChatDraft[]) {
    this.store.setState(join(...drafts, this.state));
  }

  /**
   * Empties the box at once, so that typing can go on. `prepare` gives the step that hands the message over. If either
   * fails, the message is put back.
   */
  send(prepare: (message: ChatDraft) => Promise<() => Promise<unknown>>, { keepsFiles = false } = {}) {
    const { text, files, recall } = this.state;
    const message = { text, files: keepsFiles ? [] : files };
    this.#leaving.push(message);
    const left = { text: recall?.aside ?? "", files: keepsFiles ? files : [] };
    this.store.setState({ ...left, recall: undefined, error: undefined });
    return this.#inOrder(async () => {
      try {
        const handOver = await prepare(message).finally(() => this.#leaving.shift());
        // Together, so that a page that goes between the two leaves the message neither twice nor nowhere.
        const stored = this.#store();
        await handOver().finally(() => stored);
      } catch (error) {
        this.restore(message);
        this.fail(error);
        await this.#store();
      }
    });
  }

  /** Never fails: it sets `saveError`. */
  save = () => this.#inOrder(() => this.#store());

  /** Takes over what another window has written or sent, unless this one has newer text. */
  refresh() {
    return this.#inOrder(async () => {
      if (!this.#saved || this.unsaved) return this.#store();
      const stored = await this.shelf.get().catch(() => undefined);
      const isNews = stored && JSON.stringify(stored) !== JSON.stringify(this.#saved);
      if (!isNews || this.unsaved || this.#leaving.length > 0) return;
      this.#saved = stored;
      this.store.setState({ ...stored, recall: undefined });
    });
  }

  #whole(): ChatDraft {
    const { text, files, recall } = this.state;
    const aside = { text: recall?.aside ?? "", files: [] };
    return join(...this.#leaving, aside, { text: text === recall?.message ? "" : text, files });
  }

  #inOrder(work: () => Promise<void>): Promise<void> {
    return (this.#queue = this.#queue.then(work));
  }

  #saveIn(ms: number) {
    if (ms === 0) clearTimeout(this.#timer);
    else if (this.#timer !== undefined) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      void this.save();
    }, ms);
  }

  async #load(): Promise<ChatDraft> {
    const stored = (this.#saved = await this.shelf.get());
    const { text = stored.text, hasFiles = true } = this.leftOver ?? {};
    this.restore({ text, files: hasFiles ? stored.files : [] });
    return stored;
  }

  async #store() {
    try {
      const saved = this.#saved ?? (await this.#load());
      const whole = this.#whole();
      if (!areSame(whole, saved)) await this.shelf.set(haveSameFiles(whole, saved) ? { text: whole.text } : whole);
      this.#saved = whole;
      if (this.state.saveError) this.store.setState({ saveError: undefined });
    } catch (error) {
      this.store.setState({ saveError: toApiError(error) });
    }
  }
}
