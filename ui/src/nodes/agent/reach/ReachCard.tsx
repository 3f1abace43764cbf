// Says what the selected Agent can do to each node, and through which wires. It is gone while the human types in a node.

import clsx from "clsx";
import { Lock, X } from "lucide-react";
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import { reveal } from "../../../canvas/camera";
import { useView } from "../../../canvas/view";
import { type ConnectionId, core, type NodeId, type Reached } from "../../../ipc";
import { labelOf, useCore } from "../../../ipc/store";
import { IconButton } from "../../../kit/Button";
import { ErrorText } from "../../../kit/notices";
import { useQuery } from "../../../kit/useQuery";
import { useSettled } from "../../../kit/useSettled";
import { t } from "../../../locales";
import { focusFrame } from "../../focus";
import { isConfinedChat } from "../../confinement/traits";
import { KindIcon, type NodeOf } from "../../kinds";
import { usePresence } from "../../presence";
import { clearestCorner, CORNERS } from "./corners";
import { setReachHidden, useIsReachHidden } from "./state";

/** A click in an agent's screen selects it just before the keyboard gets there. */
const SETTLE_MS = 200;
const MAX_ROWS = 100;

export function ReachCard() {
  const selected = useView(({ nodes, reached, filled, wiringFrom, openWire, wantsFocus }) => {
    const all = !reached || filled || wiringFrom || openWire || wantsFocus ? [] : nodes.filter((it) => it.selected);
    return all.length === 1 ? all[0]!.id : undefined;
  });
  const [isTyping, isHidden] = [usePresence((presence) => presence.isInContent), useIsReachHidden()];
  const wanted = isTyping || isHidden ? undefined : selected;
  const id = useSettled(wanted, SETTLE_MS) === wanted ? wanted : undefined;
  const agent = useCore((state) => (id === undefined ? undefined : state.nodes.get(id)));
  return agent?.kind === "agent" && <Card key={agent.id} agent={agent} />;
}

const light = (wires?: ConnectionId[]) => useView.setState({ litWires: wires });

function Card({ agent }: { agent: NodeOf<"agent"> }) {
  const { id, label } = agent;
  const isConfined = useCore((state) => state.ptys.get(id)?.sandbox !== undefined) || isConfinedChat(agent);
  const { data, error, reload } = useQuery(useCallback(() => core.call("agents_reach", { node: id }), [id]));
  useEffect(
    () =>
      useCore.subscribe(
        ({ nodes, connections }, before) => (nodes !== before.nodes || connections !== before.connections) && reload(),
      ),
    [reload],
  );
  useEffect(() => () => light(), []);

  const card = useRef<HTMLElement>(null);
  const [corner, setCorner] = useState<keyof typeof CORNERS>("topStart");
  const isLoaded = (data ?? error) !== undefined;
  const place = useCore((state) => `${state.nodes.get(id)?.x} ${state.nodes.get(id)?.y}`);
  useLayoutEffect(() => {
    if (isLoaded) setCorner(clearestCorner(card.current!, id));
  }, [isLoaded, id, place]);
  if (!isLoaded) return null;

  const rows = data?.filter(({ node }) => node !== id) ?? [];
  function hide() {
    setReachHidden(true);
    focusFrame(id);
  }
  return (
    <aside
      ref={card}
      data-reach
      aria-label={t("team.reach.name", { label })}
      className={clsx("floating nokey absolute flex max-h-[40%] w-72 flex-col p-1 text-sm", CORNERS[corner])}
    >
      <div className="flex shrink-0 items-center ps-2">
        <h2 className="flex-1 truncate font-medium text-muted">{t("team.reach.name", { label })}</h2>
        <IconButton small icon={X} label={t("team.reach.hide")} onClick={hide} />
      </div>
      <ul className="min-h-0 overflow-y-auto">
        {rows.slice(0, MAX_ROWS).map((reached) => (
          <Row key={reached.node} agent={id} reached={reached} />
        ))}
        {rows.length > MAX_ROWS && (
          <li className="px-2 py-1 text-faint">{t("remove.more", { count: rows.length - MAX_ROWS })}</li>
        )}
      </ul>
      <div className="flex shrink-0 flex-col gap-1 px-2 py-1 text-xs text-faint">
        <ErrorText error={error} />
        {agent.can_edit_canvas && <p>{t("team.reach.editsCanvas")}</p>}
        <p>{t(isConfined ? "team.reach.confined" : "team.reach.unconfined")}</p>
      </div>
    </aside>
  );
}

/** By the tool that allows the most. */
const ABILITIES = [
  ["terminal_run", "run"],
  ["file_write", "write"],
  ["note_replace", "write"],
  ["spec_update", "update"],
  ["spec_verify", "verify"],
  ["message_send", "message"],
] as const;

function abilityOf({ tools, guardrail }: Reached) {
  if (guardrail === "messages_held") return "held";
  return ABILITIES.find(([tool]) => tools.includes(tool))?.[1] ?? (tools.length > 0 ? "read" : "see");
}

/** The nodes that lie between the agent and the far end of these wires. */
function between(agent: NodeId, wires: ConnectionId[]): NodeId[] {
  const { connections } = useCore.getState();
  const way = [agent];
  for (const { a, b } of wires.flatMap((id) => connections.get(id) ?? [])) way.push(a === way.at(-1) ? b : a);
  return way.slice(1, -1);
}

function Row({ agent, reached }: { agent: NodeId; reached: Reached }) {
  const { wires, guardrail } = reached;
  const node = useCore((state) => state.nodes.get(reached.node));
  if (!node) return null;
  const labels = between(agent, wires).map(labelOf);
  const [on, off] = [() => light(wires), () => light()];
  return (
    <li>
      <button
        type="button"
        onPointerEnter={on}
        onPointerLeave={off}
        onFocus={on}
        onBlur={off}
        onClick={() => reveal(node, useCore.getState().nodes.get(agent))}
        className="w-full rounded-md px-2 py-1 text-start hover:bg-hover"
      >
        <span className="flex items-center gap-1.5">
          <KindIcon kind={node.kind} size={12} />
          <span dir="auto" className="flex-1 truncate font-medium">
            {node.label}
          </span>
          {guardrail && <Lock size={11} className="text-muted" />}
          <span className="shrink-0 text-muted">{t(`team.reach.can.${abilityOf(reached)}`)}</span>
        </span>
        {labels.length > 0 && (
          <span className="block truncate ps-4.5 text-xs text-faint">{t("team.reach.via", { labels })}</span>
        )}
      </button>
    </li>
  );
}
