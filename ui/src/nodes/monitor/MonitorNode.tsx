// The Monitor node: a plugin's title and menu, or what keeps it from running.

import { Bell, Hourglass, MessageSquare, RotateCw, SlidersHorizontal, Unplug } from "lucide-react";
import { useIsFar } from "../../canvas/sight";
import type { Plugin } from "../../ipc";
import { IconButton } from "../../kit/Button";
import { Failed, Placeholder } from "../../kit/notices";
import { useIsPhone } from "../../kit/phone";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { openPluginSettings } from "../../panels/plugins/open";
import { useReading } from "../../panels/plugins/readings";
import { listPlugins, usePlugins } from "../../panels/plugins/store";
import { haltText } from "../../panels/plugins/words";
import { NodeFrame } from "../NodeFrame";
import type { Status, Trait } from "../NodeHeader";
import { refresh, useAwaited } from "./actions";
import { conditionOf, type Monitor, toneOf } from "./condition";
import { Halted } from "./Halted";
import { ItemText } from "./ItemText";
import { Result } from "./Result";

function traitsOf({ notifies, messages }: Monitor): Trait[] {
  const trait = (name: "notifies" | "messages", icon: Trait["icon"]) => ({
    icon,
    text: t(`monitors.traits.${name}.text`),
    hint: t(`monitors.traits.${name}.hint`),
  });
  return [...(notifies ? [trait("notifies", Bell)] : []), ...(messages ? [trait("messages", MessageSquare)] : [])];
}

export function MonitorNode({ node }: { node: Monitor }) {
  const plugin = usePlugins(({ byNode }) => byNode.get(node.id));
  const condition = conditionOf(node, plugin);
  const running = condition === "enabled" ? plugin : undefined;
  // Near by, it is the content that reads, and only while it is in sight.
  const [isFar, isPhone] = [useIsFar(), useIsPhone()];
  const reading = useReading(running?.path, isFar || isPhone);
  const awaited = useAwaited((all) => all.get(node.id));
  const [title] = reading?.output?.titles ?? [];

  let status: Status | undefined = reading?.failure && { text: t("monitors.failed"), tone: "danger" };
  if (awaited) status = { text: t(`monitors.awaited.${awaited}`), tone: "neutral" };
  const halt = haltText(condition);
  if (halt) status = { text: halt, tone: toneOf(condition) };
  return (
    <NodeFrame
      node={node}
      status={status}
      traits={traitsOf(node)}
      summary={title?.text}
      headline={
        title && (
          <p data-title className="flex items-center gap-[0.3em] tabular-nums">
            <ItemText item={title} isLine />
          </p>
        )
      }
      controls={
        running && (
          <>
            {running.has_settings && (
              <IconButton
                small
                icon={SlidersHorizontal}
                label={t("monitors.actions.settings")}
                onClick={() => openPluginSettings(running)}
              />
            )}
            <IconButton small icon={RotateCw} label={t("monitors.refresh")} onClick={() => attempt(refresh(node))} />
          </>
        )
      }
    >
      <Body node={node} plugin={plugin} />
    </NodeFrame>
  );
}

function Body({ node, plugin }: { node: Monitor; plugin?: Plugin }) {
  const error = usePlugins((state) => state.error);
  const condition = conditionOf(node, plugin);
  if (condition && condition !== "enabled") return <Halted node={node} plugin={plugin} condition={condition} />;
  if (plugin) return <Result key={plugin.path} node={node} plugin={plugin} />;
  if (!error) return <Placeholder icon={Hourglass} text={t("plugins.loading")} />;
  return <Failed icon={Unplug} error={error} retry={listPlugins} />;
}
