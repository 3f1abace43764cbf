// Warns of what an autonomous agent could run outside any sandbox.

import { TriangleAlert } from "lucide-react";
import { useShallow } from "zustand/shallow";
import type { Node } from "../../ipc";
import type { Mirror } from "../../ipc/mirror";
import { useCore } from "../../ipc/store";
import { t } from "../../locales";
import { writersOf } from "../../nodes/terminal/sharing/grants";

function isExposed(node: Node, mirror: Mirror): boolean {
  if (node.kind !== "agent" && node.kind !== "terminal") return false;
  const pty = mirror.ptys.get(node.id);
  // The setting counts only from the next start.
  if (node.confined && (pty?.process.state !== "running" || pty.sandbox)) return false;
  return node.kind === "agent" || writersOf(mirror, node.id).length > 0;
}

export function Exposure() {
  const names = useCore(
    useShallow((state) => [...state.nodes.values()].filter((it) => isExposed(it, state)).map(({ label }) => label)),
  );
  if (names.length === 0) return null;
  return (
    <p role="alert" className="flex gap-2 rounded-md bg-danger/10 p-2 text-sm wrap-anywhere">
      <TriangleAlert size={14} className="mt-0.5 text-danger" />
      {t("rules.exposed", { names, count: names.length })}
    </p>
  );
}
