// The kinds that the user can add, and how adding each one begins.

import { addNode, type Origin } from "../canvas/edits";
import { isDesktop } from "../ipc";
import type { Action } from "../kit/Menu";
import { openOverlay } from "../kit/overlay";
import { t } from "../locales";
import { treeOf } from "../panels/worktrees/store";
import { AgentPicker } from "./agent/AgentPicker";
import { confinedByDefault } from "./confinement/byDefault";
import { PathPicker } from "./document/PathPicker";
import { KINDS } from "./kinds";
import { MonitorPicker } from "./monitor/MonitorPicker";
import { AddSchedule } from "./schedule/ScheduleDialog";

/** One that is made for an agent is confined, and one that the human adds for themselves is not. */
function addTerminal(origin: Origin) {
  const add = (confined: boolean) => addNode({ kind: "terminal", confined, worktree: treeOf(origin.wireTo) }, origin);
  return origin.wireTo?.kind === "agent" ? confinedByDefault("terminal", add) : add(false);
}

export function addActions(origin: Origin = {}) {
  const action = <K extends keyof typeof KINDS>(kind: K, code: string | undefined, run: Action["run"]) => ({
    ...KINDS[kind],
    id: `add-${kind}`,
    kind,
    label: t("canvas.add", { kind: t(`kinds.${kind}`) }),
    shortcut: code ? { code, macShift: true } : undefined,
    run,
  });
  // Browsers keep T and N for their tabs and windows, and F finds in a terminal.
  return [
    action("terminal", isDesktop ? "KeyT" : "Enter", () => addTerminal(origin)),
    action("agent", "KeyA", () => openOverlay(<AgentPicker origin={origin} />)),
    action("file", "KeyD", () => openOverlay(<PathPicker kind="file" origin={origin} />)),
    action("specification", "KeyS", () => openOverlay(<PathPicker kind="specification" origin={origin} />)),
    action("note", isDesktop ? "KeyN" : "KeyM", () => addNode({ kind: "note", text: "" }, origin)),
    action("schedule", undefined, () => openOverlay(<AddSchedule origin={origin} />)),
    action("monitor", undefined, () => openOverlay(<MonitorPicker origin={origin} />)),
  ];
}
