// The settings that decide a node's sandbox.

import { updateNode } from "../../ipc/changes";
import type { Change, Node, NodeId, Role, SandboxPath } from "../../ipc/generated";
import type { NodeOf } from "../kinds";

/** `null` restores a default. */
interface SandboxSettings {
  confined?: boolean;
  network?: false | null;
  paths?: SandboxPath[];
  role?: Role | null;
}

export type Confinable = NodeOf<"terminal" | "agent">;

/** Patchbay can confine only what it starts. */
export const isConfinable = (node: Node): node is Confinable =>
  node.kind === "terminal" || (node.kind === "agent" && node.driver !== "external");

export const isReviewer = (node?: Node) => node?.kind === "agent" && node.role === "reviewer";

export const setSandbox = (id: NodeId, settings: SandboxSettings): Change => updateNode(id, settings);
