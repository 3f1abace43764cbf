// Every action that can have a shortcut, including those that are offered only at certain times.

import { allArrangeActions } from "../../canvas/arrange/actions";
import { allTransferActions } from "../../canvas/transfer/actions";
import type { Node } from "../../ipc";
import type { Bindable } from "../../kit/bindings";
import { t } from "../../locales";
import { addActions } from "../../nodes/adding";
import { turnCommands } from "../../nodes/agent/actions";
import { planCommand } from "../../nodes/chat/composer/commands";
import { composerKeys } from "../../nodes/chat/composer/keys";
import { screenCommands } from "../../nodes/terminal/screen/viewers";
import { actionsOn, appActions, viewActions } from "../actions";
import { quoteCommands } from "../messages/quoting";
import { paletteAction } from "../Palette";
import { voiceCommands } from "../voice/actions";

export type Entry = Bindable & { label: string };

/** Stand-ins that are asked what could be done to them. */
const BOX = { id: "", label: "", x: 0, y: 0, width: 0, height: 0 };
const SAMPLES = [
  { ...BOX, kind: "file", path: "sample.md" },
  { ...BOX, kind: "specification", path: "" },
  { ...BOX, kind: "note", text: "" },
  { ...BOX, kind: "schedule", payload: "", paused: true },
  { ...BOX, kind: "schedule", payload: "", paused: false },
  { ...BOX, kind: "monitor", path: "", paused: true },
  { ...BOX, kind: "monitor", path: "" },
  { ...BOX, kind: "agent", driver: "opencode" },
  { ...BOX, kind: "agent", driver: "opencode", worktree: "sample" },
] satisfies Node[];

/** A move to one worktree goes when that tree does. */
const isLasting = ({ id }: Entry) => !id.startsWith("move-to-");

/** A browser does not have these, but shares its settings with the desktop app. */
export const DESKTOP_ONLY = [
  "workspace",
  "new-window",
  "open-in-window",
  "open-in-browser",
  "locate-workspace",
  "reveal",
  "tray-one",
  "tray-each",
  "tray-off",
  "quit",
];

/** Keys that are listed, and cannot be changed. */
export const listFixed = () => [[t("composer.keys.heading"), composerKeys()] as const];

export function listBindable(): (readonly [heading: string, entries: Entry[]])[] {
  const whileRunning = [
    { id: "stop", label: t("navigation.keys.labels.stop") },
    { id: "keep-running", label: t("navigation.keys.labels.keepRunning") },
    { id: "end-leftovers", label: t("navigation.keys.labels.endLeftovers") },
    { id: "restart", label: t("terminal.restart") },
  ];
  const whileEditing = [
    { id: "save", label: t("document.save") },
    { id: "save-copy", label: t("viewers.saveCopy") },
    { id: "save-as-utf8", label: t("viewers.saveAsUtf8") },
    { id: "discard-changes", label: t("viewers.discard") },
    { id: "find-in-document", label: t("viewers.find.action") },
    { id: "compare", label: t("viewers.conflict.action") },
    { id: "relink", label: t("viewers.relink.choose") },
  ];
  const whileProving = [
    { id: "stop-verifying", label: t("specification.verify.stopAction") },
    { id: "review-changes", label: t("specification.changes.action") },
    { id: "follow-file", label: t("specification.follow") },
  ];
  const { selection, output } = quoteCommands();
  const withAgents = [
    ...Object.values(turnCommands()),
    planCommand(),
    ...Object.values(voiceCommands()),
    selection,
    output,
  ];
  const whileWaiting = { id: "cancel-attempt", label: t("schedules.actions.cancel.paused") };
  const groups: [string, Entry[]][] = [
    [t("palette.add"), addActions()],
    [t("palette.view"), Object.values(viewActions())],
    [t("navigation.keys.groups.canvas"), [...allArrangeActions(), ...allTransferActions()]],
    [
      t("palette.selection"),
      [...SAMPLES.flatMap(actionsOn).filter(isLasting), ...whileEditing, ...whileProving, whileWaiting, ...withAgents],
    ],
    [t("navigation.keys.groups.terminal"), [...Object.values(screenCommands()), ...whileRunning]],
    [t("palette.app"), [paletteAction(), ...appActions()]],
  ];
  const seen = new Set<string>();
  return groups.map(([heading, entries]) => [heading, entries.filter(({ id }) => !seen.has(id) && seen.add(id))]);
}
