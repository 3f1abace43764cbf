// The runs that match one filter, newest first: paged from the record, and kept true by events.
//
// Only the core can tell what matches, so an event updates the row that it names and has the newest page read again.
// While the feed is held, no row comes or goes: that page waits, and its new runs are counted.

import { createStore } from "zustand";
import type { ApiError, Run, RunId, RunQuery } from "../../ipc/generated";
import { toApiError } from "../../ipc/transport";
import { isOver } from "./run";

export const PAGE = 100;
/** Events this close together are drawn, and answered, as one. */
const BATCH_MS = 150;
/** After a read, the core gets this many times as long for other work. */
const REST_FACTOR = 3;

export interface RunSource {
  list(page: Pick<RunQuery, "limit" | "before">): Promise<Run[]>;
  get(id: RunId): Promise<Run>;
}

interface FeedState {
  /** Absent until the first page is there. */
  runs?: readonly Run[];
  isComplete: boolean;
  isLoadingOlder: boolean;
  /** How many runs wait to be shown, up to a page. */
  newer: number;
  error?: ApiError;
}

/** A reply can be older than an event, and the other way round, but a run that is over never changes again. */
const later = (run: Run, other?: Run) => (other && !isOver(run) ? other : run);

export class Feed {
  readonly store = createStore<FeedState>(() => ({ isComplete: false, isLoadingOlder: false, newer: 0 }));
  readonly #source: RunSource;
  /** For each read under way, the events that it may not include. */
  readonly #reads = new Set<Map<RunId, Run>>();
  readonly #changed = new Map<RunId, Run>();
  #waiting?: Run[];
  #isHeld = false;
  #isStale = false;
  #isRefreshing = false;
  #isStopped = false;
  #drawTimer?: ReturnType<typeof setTimeout>;
  #restTimer?: ReturnType<typeof setTimeout>;

  constructor(source: RunSource) {
    this.#source = source;
  }

  start() {
    this.#isStopped = false;
    void this.#refresh();
  }

  stop() {
    this.#isStopped = true;
    clearTimeout(this.#drawTimer);
    clearTimeout(this.#restTimer);
    this.#drawTimer = this.#restTimer = undefined;
  }

  /** Takes an event, or with no run the news that some were missed. */
  hear(run?: Run) {
    if (run) this.#note(run);
    else this.#recheckUnfinished();
    void this.#refresh();
  }

  hold(isHeld: boolean) {
    this.#isHeld = isHeld;
    if (!isHeld) this.showNewest();
  }

  /** Starts the list again from the page that waits, if one does. */
  showNewest() {
    const page = this.#waiting;
    this.#waiting = undefined;
    if (page) this.store.setState({ runs: page, isComplete: page.length < PAGE, newer: 0 });
  }

  retry() {
    this.store.setState({ error: undefined });
    void this.#refresh();
  }

  async loadOlder() {
    const { runs, isComplete, isLoadingOlder, error } = this.store.getState();
    const before = runs?.at(-1)?.id;
    if (!before || isComplete || isLoadingOlder || error) return;
    this.store.setState({ isLoadingOlder: true });
    try {
      const page = await this.#read(before).catch((cause) => {
        // Retention has deleted that run, and so everything older.
        if (toApiError(cause).code === "not_found") return [];
        throw cause;
      });
      const now = this.store.getState().runs ?? [];
      if (now.at(-1)?.id === before) this.store.setState({ runs: [...now, ...page], isComplete: page.length < PAGE });
    } catch (cause) {
      this.store.setState({ error: toApiError(cause) });
    }
    this.store.setState({ isLoadingOlder: false });
  }

  async #read(before?: RunId): Promise<Run[]> {
    const heard = new Map<RunId, Run>();
    this.#reads.add(heard);
    try {
      return (await this.#source.list({ limit: PAGE, before })).map((run) => later(run, heard.get(run.id)));
    } finally {
      this.#reads.delete(heard);
    }
  }

  /** One read at a time, with a rest after each, however many events ask for one. */
  async #refresh() {
    this.#isStale = true;
    if (this.#isRefreshing || this.#restTimer || this.#isStopped) return;
    [this.#isStale, this.#isRefreshing] = [false, true];
    const began = performance.now();
    try {
      this.#takeNewest(await this.#read());
    } catch (cause) {
      this.store.setState({ error: toApiError(cause) });
    }
    this.#isRefreshing = false;
    if (this.#isStopped) return;
    const rest = Math.max(BATCH_MS, (performance.now() - began) * REST_FACTOR);
    this.#restTimer = setTimeout(() => {
      this.#restTimer = undefined;
      if (this.#isStale) void this.#refresh();
    }, rest);
  }

  #takeNewest(page: Run[]) {
    const shown = new Set(this.store.getState().runs?.map(({ id }) => id));
    this.#waiting = page;
    this.store.setState({ error: undefined });
    if (!this.#isHeld || shown.size === 0) this.showNewest();
    else this.store.setState({ newer: page.filter(({ id }) => !shown.has(id)).length });
  }

  #note(run: Run) {
    for (const heard of [this.#changed, ...this.#reads]) heard.set(run.id, later(heard.get(run.id) ?? run, run));
    if (!this.#isStopped) this.#drawTimer ??= setTimeout(() => this.#drawChanges(), BATCH_MS);
  }

  #drawChanges() {
    const update = (run: Run) => later(run, this.#changed.get(run.id));
    this.#waiting = this.#waiting?.map(update);
    this.store.setState(({ runs }) => ({ runs: runs?.map(update) }));
    this.#changed.clear();
    this.#drawTimer = undefined;
  }

  #recheckUnfinished() {
    for (const { id } of this.store.getState().runs?.filter((run) => !isOver(run)) ?? []) {
      // If the core is out of reach, reading the newest page says so.
      this.#source.get(id).then(
        (run) => this.#note(run),
        () => {},
      );
    }
  }
}
