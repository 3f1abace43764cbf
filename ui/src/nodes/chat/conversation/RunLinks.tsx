// From a command in the chat to its Terminal and its record.

import { useNodeId } from "@xyflow/react";
import { History, SquareTerminal } from "lucide-react";
import { useCallback } from "react";
import { goTo } from "../../../canvas/camera";
import { core, type RunId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { Button } from "../../../kit/Button";
import { useQuery } from "../../../kit/useQuery";
import { t } from "../../../locales";
import { showRun } from "../../../panels/activity/state";

/** Away from the canvas there is neither to go to. */
export function RunLinks({ id }: { id: RunId }) {
  return useNodeId() && <Links id={id} />;
}

function Links({ id }: { id: RunId }) {
  const { data: place } = useQuery(useCallback(async () => (await core.call("runs_get", { id })).terminal, [id]));
  const terminal = useCore(({ nodes }) => nodes.get(place ?? ""));
  return (
    <>
      {terminal?.kind === "terminal" && (
        <Button small look="quiet" icon={SquareTerminal} onClick={() => goTo(terminal)}>
          <span className="max-w-40 truncate">{t("actions.goTo", { label: terminal.label })}</span>
        </Button>
      )}
      {place && (
        <Button small look="quiet" icon={History} onClick={() => showRun(id)}>
          {t("conversation.call.record")}
        </Button>
      )}
    </>
  );
}
