// Reads a JSON Canvas layout, and asks before any of it starts.

import { type Change, core, type LayoutSource } from "../../ipc";
import { useCore } from "../../ipc/store";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { sandboxSupport } from "../../nodes/confinement/support";
import type { Point } from "../geometry";
import { type Block, isEmpty } from "./block";
import { ImportDialog } from "./ImportDialog";
import { draft, land } from "./landing";
import { reviewOf } from "./review";

/** Other JSON, even with `nodes`, is only text. */
export function isJsonCanvas(text: string): boolean {
  const isNode = (it: unknown) => it instanceof Object && ["id", "type", "x", "y", "width"].every((key) => key in it);
  try {
    const { nodes } = JSON.parse(text) as { nodes?: unknown };
    return Array.isArray(nodes) && nodes.some(isNode);
  } catch {
    return false;
  }
}

function blockOf(changes: Change[]): Block {
  const block: Block = { nodes: [], groups: [], wires: [] };
  for (const change of changes) {
    if (change.op === "add_node") {
      const { op: _, ...node } = change;
      block.nodes.push(draft(node));
    } else if (change.op === "put_group") {
      const { op: _, ...group } = change;
      block.groups.push(group);
    } else if (change.op === "connect") {
      block.wires.push({ a: change.a, b: change.b, env: change.env, guardrail: change.guardrail });
    }
  }
  return block;
}

/** `name` is the file's. Without one this is a paste, which asks only if there is something to know. */
export async function importLayout(source: LayoutSource, { name, at }: { name?: string; at?: Point } = {}) {
  const { changes, skipped } = await core.call("layouts_read", source);
  const block = blockOf(changes);
  if (isEmpty(block)) throw new Error([t("transfer.import.empty"), ...skipped.slice(0, 1)].join(" "));
  const { starts, paused, monitors, access, outside } = reviewOf(block, useCore.getState().workspace!.path);
  if (!name && [starts, paused, monitors, access, outside, skipped].every((list) => list.length === 0))
    return land(block, { at });
  const sandbox = starts.length > 0 ? await sandboxSupport() : { available: true };
  openOverlay(<ImportDialog {...{ name, block, skipped, sandbox }} add={(agreed) => land(agreed, { at })} />);
}
