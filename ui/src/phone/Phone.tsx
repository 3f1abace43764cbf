// A workspace at a phone's size: a list, and one chat or terminal at a time. There is no canvas here.

import "./phone.css";
import { Unplug } from "lucide-react";
import { useEffect } from "react";
import type { Workspace } from "../ipc";
import { useCore } from "../ipc/store";
import { t } from "../locales";
import { useAgentArrivals } from "../panels/inbox/agentArrivals";
import { useArrivals } from "../panels/inbox/arrivals";
import { Home } from "./Home";
import { followHistory, useOpened } from "./navigation";
import { isListed } from "./nodes";
import { NodeScreen } from "./NodeScreen";
import { followViewport } from "./viewport";

export function Phone({ workspace }: { workspace: Workspace }) {
  const { id } = useOpened();
  const node = useCore(({ nodes }) => (id === undefined ? undefined : nodes.get(id)));
  const outage = useCore((state) => state.outage);
  useEffect(followHistory, []);
  useEffect(followViewport, []);
  useArrivals();
  useAgentArrivals();

  return (
    <main data-phone-page className="flex flex-col bg-surface">
      {outage && (
        <p role="alert" className="flex shrink-0 gap-2 border-b bg-header px-4 py-2 text-sm">
          <Unplug size={16} className="mt-0.5 text-danger" />
          <span>
            <strong className="font-semibold">{t("link.down")}</strong>{" "}
            <bdi className="text-muted">{outage.message}</bdi>
          </span>
        </p>
      )}
      {node && isListed(node) ? <NodeScreen key={node.id} node={node} /> : <Home workspace={workspace} />}
    </main>
  );
}
