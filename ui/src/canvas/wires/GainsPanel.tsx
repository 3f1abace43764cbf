// Says, beside the end of a dragged wire, which agents would gain access to what, and marks those nodes.

import { useEffect, useMemo } from "react";
import { createPortal } from "react-dom";
import type { NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { SLOT, Slotted } from "../../kit/Slotted";
import { t } from "../../locales";
import { formatSome } from "../../locales/format";
import { KindIcon } from "../../nodes/kinds";
import type { Point } from "../geometry";
import { useView } from "../view";
import { type Gain, gains } from "./gains";

const MAX_AGENTS = 4;
const MAX_NODES = 4;
const OFFSET = 20;

export function GainsPanel({ from, to, onScreen: { x, y } }: { from: NodeId; to: NodeId; onScreen: Point }) {
  const nodes = useCore((state) => state.nodes);
  const connections = useCore((state) => state.connections);
  const all = useMemo(() => gains(from, to, nodes, [...connections.values()]), [from, to, nodes, connections]);

  useEffect(() => {
    const concerned = all.flatMap(({ agent, grants }) => [agent, ...grants.flatMap((grant) => grant.nodes)]);
    useView.setState({ gaining: new Set(concerned.map(({ id }) => id)) });
    return () => useView.setState({ gaining: undefined });
  }, [all]);

  // It opens towards the middle of the window, where there is room.
  const place = {
    ...(x < innerWidth * 0.7 ? { left: x + OFFSET } : { right: innerWidth - x + OFFSET }),
    ...(y < innerHeight / 2 ? { top: y + OFFSET } : { bottom: innerHeight - y + OFFSET }),
  };
  return createPortal(
    <div
      role="status"
      data-gains
      style={place}
      className="floating pointer-events-none fixed z-30 flex max-w-80 flex-col gap-2 px-3 py-2"
    >
      {all.length === 0 && <p className="text-muted">{t("arrange.gains.none")}</p>}
      {all.slice(0, MAX_AGENTS).map((gain) => (
        <AgentGain key={gain.agent.id} {...gain} />
      ))}
      {all.length > MAX_AGENTS && (
        <p className="text-sm text-muted">{t("arrange.gains.moreAgents", { count: all.length - MAX_AGENTS })}</p>
      )}
    </div>,
    document.body,
  );
}

function AgentGain({ agent, grants }: Gain) {
  return (
    <div>
      <p className="flex items-center gap-2 font-medium">
        <KindIcon kind="agent" />
        <span className="truncate">{t("arrange.gains.agent", { label: agent.label })}</span>
      </p>
      {grants.map(({ access, nodes }) => (
        <p key={access} className="line-clamp-3 ps-5.5 text-sm wrap-anywhere text-muted">
          <Slotted text={t(`arrange.gains.${access}`, { nodes: SLOT })}>
            <span className="text-ink">
              {formatSome(
                nodes.map(({ label }) => label),
                MAX_NODES,
              )}
            </span>
          </Slotted>
        </p>
      ))}
    </div>
  );
}
