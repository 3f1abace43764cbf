// Hosts a terminal viewer in a node.

import "./terminal.css";
import { CircleAlert } from "lucide-react";
import { useCallback, useEffect, useRef, useState } from "react";
import type { ApiError, NodeId } from "../../ipc";
import { Button } from "../../kit/Button";
import { Placeholder } from "../../kit/notices";
import { t } from "../../locales";
import { useFocusRequest } from "../focus";
import { openViewer } from "./viewer";

export function Screen({ node }: { node: NodeId }) {
  const [refusal, setRefusal] = useState<ApiError>();
  if (!refusal) return <Viewer node={node} onRefused={setRefusal} />;
  return (
    <Placeholder icon={CircleAlert} text={refusal.message}>
      <Button onClick={() => setRefusal(undefined)}>{t("common.retry")}</Button>
    </Placeholder>
  );
}

function Viewer({ node, onRefused }: { node: NodeId; onRefused(error: ApiError): void }) {
  const host = useRef<HTMLDivElement>(null);
  const viewer = useRef<ReturnType<typeof openViewer>>(undefined);
  const focus = useCallback(() => viewer.current?.focus(), []);

  useEffect(() => {
    viewer.current = openViewer(node, host.current!, onRefused);
    return viewer.current.close;
  }, [node, onRefused]);
  useFocusRequest(node, focus);

  return (
    <div className="relative min-h-0 flex-1" onClick={focus}>
      <div ref={host} className="absolute top-2 right-0 bottom-1 left-3 isolate overflow-clip" />
    </div>
  );
}
