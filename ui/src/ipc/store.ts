// The store that components read the core's state from. Only events write to it, never a command's reply, because a
// reply can be older than an event that came before it.

import { create } from "zustand";
import { type ApiError, core, type NodeId, type Settings, type Workspace } from ".";
import { announceEvent } from "./events";
import { announceMessage } from "./messages";
import { byId, byNode, followEvents, type Mirror, reduce } from "./mirror";
import { announceRun } from "./runs";
import { announceSpec } from "./specs";
import { announceTurns } from "./turns";

interface CoreState extends Mirror {
  /** Absent until the first load. */
  workspace?: Workspace;
  /** Why the core cannot be heard. */
  outage?: ApiError;
}

export const useCore = create<CoreState>(() => ({
  nodes: new Map(),
  connections: new Map(),
  groups: new Map(),
  ptys: new Map(),
  activity: new Map(),
  agents: new Map(),
  chats: new Map(),
  unsettled: new Map(),
  approvals: new Map(),
  alerts: new Map(),
  schedules: new Map(),
  monitorNotices: [],
  settings: {
    theme: "system",
    dark_theme: "dark",
    language: "system",
    history_lines: 0,
    font_family: "",
    font_size: 13,
    run_seconds: 0,
    run_output_mib: 0,
    sandbox_memory_mib: 0,
    sandbox_processes: 0,
    keep_runs_days: 0,
    tray: "one",
    shortcuts: {},
  },
}));

/** The id stands in for the label of a node that has gone. */
export const labelOf = (id: NodeId) => useCore.getState().nodes.get(id)?.label ?? id;
export const useLabel = (id: NodeId) => useCore(() => labelOf(id));

/** Someone else's edit may overtake the awaited one. */
const MIRROR_PATIENCE_MS = 2000;

/** Waits for the event of a command that has been answered, which may come after the answer. */
export function untilMirrored(isThere: () => boolean): Promise<void> {
  return new Promise((resolve) => {
    if (isThere()) return resolve();
    const timer = setTimeout(finish, MIRROR_PATIENCE_MS);
    const stop = useCore.subscribe(() => isThere() && finish());
    function finish() {
      clearTimeout(timer);
      stop();
      resolve();
    }
  });
}

const documentWatchers = new Set<{ node: NodeId; changed(): void }>();

/** Calls `changed` whenever the node's text may have changed. Returns what stops that. */
export function watchDocument(node: NodeId, changed: () => void): () => void {
  const watcher = { node, changed };
  documentWatchers.add(watcher);
  return () => void documentWatchers.delete(watcher);
}

function announce(isChanged: (node: NodeId) => boolean) {
  for (const watcher of documentWatchers) if (isChanged(watcher.node)) watcher.changed();
}

function documentSource({ nodes }: Mirror, id: NodeId) {
  const node = nodes.get(id);
  return node && ("text" in node ? node.text : "path" in node ? node.path : undefined);
}

/** The most messages that the core lists at once. */
const MAX_LISTED = 1000;

async function load(): Promise<CoreState> {
  const [workspace, canvas, ptys, activity, agents, chats, unsettled, approvals, alerts, schedules, titles, settings] =
    await Promise.all([
      core.call("workspace_get", {}),
      core.call("canvas_get", {}),
      core.call("pty_list", {}),
      core.call("agents_activity", {}),
      core.call("agents_list", {}),
      core.call("chats_list", {}),
      core.call("messages_list", { unsettled: true, limit: MAX_LISTED }),
      core.call("approvals_list", {}),
      core.call("alerts_list", {}),
      core.call("schedules_list", {}),
      core.call("monitors_notices", {}),
      core.call("settings_get", {}),
    ]);
  return {
    workspace,
    settings,
    nodes: new Map(byId(canvas.nodes)),
    connections: new Map(byId(canvas.connections)),
    groups: new Map(byId(canvas.groups ?? [])),
    ptys: new Map(byNode(ptys)),
    activity: new Map(byNode(activity)),
    agents: new Map(byNode(agents)),
    chats: new Map(byNode(chats)),
    unsettled: new Map(byId(unsettled.toReversed())),
    approvals: new Map(byId(approvals)),
    alerts: new Map(byId(alerts)),
    schedules: new Map(byNode(schedules)),
    monitorNotices: titles,
    outage: undefined,
  };
}

/** No event reports a change of branch, so it is read again when one is likely. A failure keeps the old name. */
function refreshBranch() {
  core.call("workspace_get", {}).then(
    (workspace) => workspace.branch !== useCore.getState().workspace?.branch && useCore.setState({ workspace }),
    () => {},
  );
}

/** The state is held back until `prepare` has fetched what its settings call for. */
export function startMirror(prepare: (settings: Settings) => Promise<void>) {
  window.addEventListener("focus", () => useCore.getState().workspace && refreshBranch());
  core.subscribe(
    followEvents({
      async load() {
        const state = await load();
        await prepare(state.settings);
        return state;
      },
      loaded(state) {
        useCore.setState(state);
        announce(() => true);
        announceRun();
        announceMessage();
        announceSpec();
        announceTurns();
        announceEvent();
      },
      apply(event) {
        const before = useCore.getState();
        useCore.setState(reduce(before, event));
        const after = useCore.getState();
        announceEvent(event);
        if (event.type === "turns") announceTurns();
        if (event.type === "run") announceRun(event.run);
        if (event.type === "message") announceMessage(event.message);
        if (event.type === "spec" || event.type === "document") announceSpec(event);
        if (event.type === "document") announce((node) => node === event.node);
        if (event.type === "canvas") announce((node) => documentSource(before, node) !== documentSource(after, node));
        if (event.type === "pty" && !event.status.foreground && before.ptys.get(event.status.node)?.foreground) {
          refreshBranch();
        }
      },
      failed: (outage) => useCore.setState({ outage }),
    }),
  );
}
