// One document being edited: its text, the version that text is based on, and saving. It outlives the editor's view,
// so unsaved text and undo history survive the node leaving the screen.

import { type ChangeSet, EditorState, type Extension, Text, Transaction } from "@codemirror/state";
import type { ApiError, Document, DocumentVersion } from "../../ipc/generated";
import { toApiError } from "../../ipc/transport";
import { changesBetween, decode, encode, type LineEnd, rebase } from "./text";

const AUTOSAVE_MS = 400;

export interface DocumentStatus {
  isDirty: boolean;
  /** Both the disk and the editor have changed, and the user has to choose. */
  hasConflict: boolean;
  /** Why the document cannot be read. */
  problem?: ApiError;
  /** Why the last save failed. */
  saveError?: ApiError;
}

interface Options {
  read(): Promise<Document>;
  write(content: string, version: string | null): Promise<DocumentVersion>;
  report(status: DocumentStatus): void;
  /** Saves by itself and merges other writers' changes, as a Note does. */
  isLive: boolean;
  extensions?: Extension;
}

interface View {
  update(transactions: readonly Transaction[]): void;
}

export class DocumentSession {
  state: EditorState;
  view?: View;

  #base: { text: Text; lineEnd: LineEnd; version?: string } = { text: Text.empty, lineEnd: "\n" };
  /** The newer document that is in conflict with the editor's text. */
  #theirs?: Document;
  #problem?: ApiError;
  #saveError?: ApiError;
  #queue = Promise.resolve();
  #autosave?: ReturnType<typeof setTimeout>;

  constructor(private readonly options: Options) {
    this.state = EditorState.create({ extensions: options.extensions });
  }

  get #isDirty() {
    return !this.state.doc.eq(this.#base.text);
  }

  /** Every change to the editor's state passes through here, with or without a view. */
  dispatch(transactions: readonly Transaction[]) {
    this.state = transactions.at(-1)?.state ?? this.state;
    this.view?.update(transactions);
    if (!transactions.some((it) => it.docChanged)) return;
    this.#report();
    clearTimeout(this.#autosave);
    if (this.options.isLive) this.#autosave = setTimeout(() => this.save(), AUTOSAVE_MS);
  }

  refresh() {
    return this.#enqueue(() => this.#read());
  }

  save() {
    return this.#enqueue(async () => {
      const { version } = this.#base;
      if (this.#isDirty && version !== undefined && !this.#theirs && !this.#problem) await this.#write(version);
    });
  }

  /** Creates the missing file, from the editor's text if there is any. */
  create(template: string) {
    return this.#enqueue(async () => {
      if (this.state.doc.length === 0) this.#change(changesBetween(Text.empty, decode(template).text));
      await this.#write(null);
    });
  }

  keepMine() {
    return this.#enqueue(async () => this.#theirs && this.#write(this.#theirs.version));
  }

  /** The user's own text stays one undo away. */
  loadTheirs() {
    return this.#enqueue(async () => this.#theirs && this.#adopt(this.#theirs, { isUndoable: true }));
  }

  close() {
    clearTimeout(this.#autosave);
  }

  /** Reads and writes take turns, so that a write's own change event is never mistaken for another writer's. */
  #enqueue(work: () => Promise<void>): Promise<void> {
    this.#queue = this.#queue.then(work).then(() => this.#report());
    return this.#queue;
  }

  async #read() {
    this.#theirs = undefined;
    try {
      const current = await this.options.read();
      this.#problem = undefined;
      if (current.version === this.#base.version) return;
      const { text } = decode(current.content);
      if (!this.#isDirty || text.eq(this.state.doc)) this.#adopt(current);
      else if (!this.options.isLive) this.#theirs = current;
      else this.#adopt(current, { changes: rebase(this.#base.text, this.state.doc, text) });
    } catch (error) {
      this.#problem = toApiError(error);
    }
  }

  async #write(replaced: string | null) {
    const text = this.state.doc;
    try {
      const { version } = await this.options.write(encode(text, this.#base.lineEnd), replaced);
      this.#base = { ...this.#base, text, version };
      this.#theirs = this.#problem = this.#saveError = undefined;
    } catch (cause) {
      const error = toApiError(cause);
      if (error.code === "conflict") await this.#read();
      else this.#saveError = error;
    }
  }

  #adopt({ content, version }: Document, how: { changes?: ChangeSet; isUndoable?: boolean } = {}) {
    this.#base = { ...decode(content), version };
    this.#theirs = this.#saveError = undefined;
    this.#change(how.changes ?? changesBetween(this.state.doc, this.#base.text), how.isUndoable);
  }

  #change(changes: ChangeSet, isUndoable = false) {
    this.dispatch([this.state.update({ changes, annotations: Transaction.addToHistory.of(isUndoable) })]);
  }

  #report() {
    const isDirty = this.#isDirty;
    this.options.report({
      isDirty,
      hasConflict: this.#theirs !== undefined,
      problem: this.#problem,
      saveError: isDirty || this.#problem ? this.#saveError : undefined,
    });
  }
}
