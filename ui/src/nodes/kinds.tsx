// Each node kind's icon, colour and starting size.

import { Activity, Bot, Clock, FileText, ListChecks, type LucideIcon, SquareTerminal, StickyNote } from "lucide-react";
import type { Size } from "../canvas/geometry";
import type { Kind, NewNode, Node } from "../ipc";
import { isChat } from "./chat/drivers";

export type NodeOf<K extends Kind> = Extract<Node, { kind: K }>;

export const KINDS: Record<Kind, { icon: LucideIcon; iconClass: string }> = {
  terminal: { icon: SquareTerminal, iconClass: "text-terminal" },
  agent: { icon: Bot, iconClass: "text-agent" },
  file: { icon: FileText, iconClass: "text-file" },
  specification: { icon: ListChecks, iconClass: "text-specification" },
  note: { icon: StickyNote, iconClass: "text-note" },
  schedule: { icon: Clock, iconClass: "text-schedule" },
  monitor: { icon: Activity, iconClass: "text-monitor" },
};

export function KindIcon({ kind, size = 14 }: { kind: Kind; size?: number | string }) {
  const { icon: Icon, iconClass } = KINDS[kind];
  return <Icon size={size} className={iconClass} />;
}

export function defaultSize(node: NewNode): Size {
  if (node.kind === "terminal") return { width: 640, height: 400 };
  if (node.kind === "monitor") return { width: 336, height: 304 };
  if (node.kind === "specification") return { width: 480, height: 480 };
  if (node.kind === "agent" && node.driver !== "external") return { width: 640, height: isChat(node) ? 600 : 480 };
  return node.kind === "note" ? { width: 320, height: 200 } : { width: 400, height: 320 };
}
