// One document being edited: its text, the version that text is based on, saving, and the draft that outlasts a crash.
// It outlives the editor's view, so unsaved text and undo history survive the node leaving the screen.

import { isolateHistory } from "@codemirror/commands";
import { EditorState, type Extension, Text, Transaction, type TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { ApiError, Document, DocumentVersion, Draft } from "../../ipc/generated";
import { toApiError } from "../../ipc/transport";
import { decode, encode, lineEnds, setLineEnds } from "./lineEnds";
import { changesBetween, rebase } from "./text";

/** How long after a key its text is saved or drafted. A long text takes time to send, so it waits longer. */
const storeDelay = (length: number) => 400 + length / 4000;

/** How often one save of a Note merges and tries again, while another writer keeps getting there first. */
const MAX_MERGES = 4;

export interface DocumentStatus {
  isDirty: boolean;
  /** Both the disk and the editor have changed, and the user has to choose. */
  hasConflict: boolean;
  /** The disk's side of that conflict. */
  theirs?: string;
  /** Absent for UTF-8. */
  encoding?: string;
  /** Why the document cannot be read. */
  problem?: ApiError;
  /** Why the last save failed. */
  saveError?: ApiError;
  /** Why the unsaved text would not survive a crash. */
  draftError?: ApiError;
}

interface Options {
  read(): Promise<Document>;
  write(content: string, version: string | null, toUtf8: boolean): Promise<DocumentVersion>;
  readDraft(): Promise<Draft | null>;
  writeDraft(draft: Draft | null): Promise<unknown>;
  report(status: DocumentStatus): void;
  /** Saves by itself and merges other writers' changes, as a Note does. */
  isLive: boolean;
  extensions?: Extension;
}

/** Is given the side of a conflict that was not chosen. If it fails, nothing is replaced. */
export type Preserve = (content: string) => Promise<unknown>;

type Outcome = "written" | "overtaken" | "failed";

export class DocumentSession {
  state: EditorState;
  view?: EditorView;

  /** A draft names only the version that it was made from, whose text may be gone. */
  #base: { text?: Text; version: string | null } = { text: Text.empty, version: null };
  /** The newer document that is in conflict with the editor's text. */
  #theirs?: Document;
  /** What the stored draft holds. */
  #drafted?: { text: Text; version: string | null };
  #encoding?: string;
  #wantsUtf8 = false;
  #problem?: ApiError;
  #saveError?: ApiError;
  #draftError?: ApiError;
  #queue: Promise<unknown>;
  #timer?: ReturnType<typeof setTimeout>;
  #isClosed = false;
  readonly #listeners = new Set<() => void>();

  constructor(private readonly options: Options) {
    this.state = EditorState.create({ extensions: [lineEnds, options.extensions ?? []] });
    this.#queue = this.#recover();
  }

  get isDirty() {
    return !this.#base.text?.eq(this.state.doc);
  }

  /** Whether some text is neither saved nor in a draft. */
  get isAtRisk() {
    return this.isDirty && this.#drafted?.text !== this.state.doc;
  }

  get draft(): Draft | null {
    return this.isDirty ? { content: encode(this.state), version: this.#base.version } : null;
  }

  /** Calls `listener` whenever `state` is replaced. */
  readonly subscribe = (listener: () => void) => {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  };

  /** Every change to the editor's state passes through here, with or without a view. */
  dispatch(transactions: readonly Transaction[]) {
    this.state = transactions.at(-1)?.state ?? this.state;
    this.view?.update(transactions);
    for (const listener of this.#listeners) listener();
    if (!transactions.some((it) => it.docChanged)) return;
    this.#report();
    // Further keys do not put it off, or steady typing would never be stored.
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void (this.options.isLive ? this.save() : this.#enqueue(async () => {}));
    }, storeDelay(this.state.doc.length));
  }

  update(spec: TransactionSpec) {
    this.dispatch([this.state.update(spec)]);
  }

  refresh() {
    return this.#enqueue(() => this.#read());
  }

  /** Resolves to whether the text was stored. If it was not, the status says why. */
  async save(): Promise<boolean> {
    let outcome: Outcome | undefined;
    await this.#enqueue(async () => {
      for (let merges = 0; merges <= MAX_MERGES; merges++) {
        if (!(this.isDirty || this.#wantsUtf8) || this.#theirs || this.#problem) return;
        outcome = await this.#write(this.#base.version);
        if (outcome !== "overtaken" || !this.options.isLive) return;
      }
    });
    return outcome === "written" || !this.isDirty;
  }

  saveAsUtf8() {
    this.#wantsUtf8 = true;
    this.#saveError = undefined;
    return this.save();
  }

  /** Creates the missing file, from the editor's text if there is any. */
  create(template: string) {
    return this.#enqueue(async () => {
      if (this.state.doc.length === 0) this.#show(template);
      await this.#write(null);
    });
  }

  keepMine(preserve: Preserve) {
    return this.#enqueue(async () => {
      const theirs = this.#theirs;
      if (!theirs) return;
      await preserve(theirs.content);
      await this.#write(theirs.version);
    });
  }

  /** The user's own text also stays one undo away. */
  loadTheirs(preserve: Preserve) {
    return this.#enqueue(async () => {
      const theirs = this.#theirs;
      if (!theirs) return;
      await preserve(encode(this.state));
      this.#adopt(theirs, { isUndoable: true });
    });
  }

  /** Goes back to what is stored, as one step to undo. Without a readable file that leaves nothing. */
  discard() {
    return this.#enqueue(async () => {
      const current = await this.options.read().catch(() => ({ content: "", version: null }));
      this.#adopt(current, { isUndoable: true });
    });
  }

  /** Replaces the whole text, as one step to undo. */
  replace(content: string) {
    this.#show(content, true);
  }

  close() {
    this.#isClosed = true;
    clearTimeout(this.#timer);
  }

  /** Reads and writes take turns, so that a write's own change event is never mistaken for another writer's. */
  #enqueue(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(async () => {
      if (this.#isClosed) return;
      await work();
      await this.#keepDraft();
      this.#report();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  async #recover() {
    // A draft that cannot be read is left where it is.
    const draft = await this.options.readDraft().catch(() => null);
    if (!draft) return;
    this.#base = { version: draft.version };
    this.#show(draft.content);
    this.#drafted = { text: Text.empty, version: draft.version };
  }

  async #keepDraft() {
    const { version } = this.#base;
    const text = this.state.doc;
    const isWanted = this.isDirty && (!this.options.isLive || this.#saveError !== undefined);
    const isCurrent = isWanted ? this.#drafted?.text === text && this.#drafted.version === version : !this.#drafted;
    try {
      if (!isCurrent) await this.options.writeDraft(isWanted ? this.draft : null);
      this.#drafted = isWanted ? { text, version } : undefined;
      this.#draftError = undefined;
    } catch (error) {
      this.#draftError = toApiError(error);
    }
  }

  async #read() {
    try {
      const current = await this.options.read();
      this.#theirs = this.#problem = undefined;
      this.#encoding = current.encoding;
      if (current.version === this.#base.version) this.#base.text ??= decode(current.content).text;
      else this.#meet(current);
    } catch (error) {
      this.#theirs = undefined;
      this.#problem = toApiError(error);
    }
  }

  /** Takes in another writer's version. */
  #meet(current: Document) {
    const { doc, selection } = this.state;
    const { isLive } = this.options;
    // An append would land on the empty last line, where the user is about to type.
    const isAboutToType = isLive && this.view?.hasFocus && doc.lineAt(selection.main.head).from === doc.length;
    if (!this.isDirty && !isAboutToType) return this.#adopt(current);

    const { text } = decode(current.content);
    if (text.eq(doc)) return this.#adopt(current);
    if (!isLive) return void (this.#theirs = current);
    const changes = rebase(this.#base.text ?? Text.empty, doc, text);
    this.#base = { text, version: current.version };
    this.#saveError = undefined;
    this.update({ changes, annotations: Transaction.addToHistory.of(false) });
  }

  async #write(replaced: string | null): Promise<Outcome> {
    const text = this.state.doc;
    const toUtf8 = this.#wantsUtf8;
    try {
      const { version } = await this.options.write(encode(this.state), replaced, toUtf8);
      this.#base = { text, version };
      this.#theirs = this.#problem = this.#saveError = undefined;
      if (toUtf8) [this.#wantsUtf8, this.#encoding] = [false, undefined];
      return "written";
    } catch (cause) {
      const error = toApiError(cause);
      if (error.code === "conflict") await this.#read();
      else this.#saveError = error;
      return error.code === "conflict" ? "overtaken" : "failed";
    }
  }

  #adopt({ content, version }: Draft, { isUndoable = false } = {}) {
    const decoded = decode(content);
    this.#base = { text: decoded.text, version };
    this.#theirs = this.#saveError = undefined;
    this.#wantsUtf8 = false;
    this.#show(decoded, isUndoable);
  }

  #show(content: string | ReturnType<typeof decode>, isUndoable = false) {
    const { text, ends } = typeof content === "string" ? decode(content) : content;
    this.update({
      changes: changesBetween(this.state.doc, text),
      effects: setLineEnds.of(ends),
      annotations: isUndoable ? isolateHistory.of("full") : Transaction.addToHistory.of(false),
    });
  }

  #report() {
    if (this.#isClosed) return;
    const isDirty = this.isDirty;
    this.options.report({
      isDirty,
      hasConflict: this.#theirs !== undefined,
      theirs: this.#theirs?.content,
      encoding: this.#encoding,
      problem: this.#problem,
      saveError: isDirty || this.#problem || this.#wantsUtf8 ? this.#saveError : undefined,
      draftError: isDirty ? this.#draftError : undefined,
    });
  }
}
