// The warning on a wire whose ends are in different working trees.

import { TriangleAlert } from "lucide-react";
import { useView } from "../../canvas/view";
import type { Node } from "../../ipc";
import { Button } from "../../kit/Button";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { moveTo, placeName } from "./moving";
import { isWorker, treeOf } from "./store";

export const AcrossTreesLabel = () => (
  <span data-across-trees className="flex items-center gap-1 font-medium text-danger">
    <TriangleAlert size={11} />
    {t("worktrees.wire.label")}
  </span>
);

export function AcrossTrees({ ends }: { ends: [Node, Node] }) {
  const [a, b] = ends;
  const [file, agent] = [ends.find((end) => !isWorker(end)), ends.find((end) => end.kind === "agent")];
  const terminal = ends.find((end) => end.kind === "terminal");
  return (
    <div className="flex flex-col items-start gap-2 p-3 text-sm wrap-anywhere">
      <AcrossTreesLabel />
      <p className="text-muted">
        {file
          ? t("worktrees.wire.file", { file: file.label, label: (file === a ? b : a).label })
          : t("worktrees.wire.process", {
              a: a.label,
              aTree: placeName(treeOf(a)),
              b: b.label,
              bTree: placeName(treeOf(b)),
            })}{" "}
        {t("worktrees.wire.meaning")}
      </p>
      {agent && terminal && (
        <Button
          small
          className="max-w-full"
          onClick={() => {
            useView.setState({ openWire: undefined });
            attempt(moveTo(terminal, treeOf(agent)));
          }}
        >
          <span className="truncate">
            {t("worktrees.wire.join", { label: terminal.label, place: placeName(treeOf(agent)) })}
          </span>
        </Button>
      )}
    </div>
  );
}
