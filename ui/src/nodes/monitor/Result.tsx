// What a running Monitor shows: the last good result, a newer failure beside it, and when it came.

import { CircleAlert, Hourglass } from "lucide-react";
import { useCallback, useRef, useState } from "react";
import { core, type NodeId, type Plugin, type PluginItem } from "../../ipc";
import { Exact } from "../../kit/Exact";
import { ErrorText, Placeholder } from "../../kit/notices";
import { SLOT, Slotted } from "../../kit/Slotted";
import { TimeAgo } from "../../kit/TimeAgo";
import { attempt } from "../../kit/toasts";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { Fold } from "../../panels/extensions/parts";
import { type Reading, useReading } from "../../panels/plugins/readings";
import { intervalText } from "../../panels/plugins/words";
import { focusFrame, useFocusRequest } from "../focus";
import { click } from "./actions";
import type { Monitor } from "./condition";
import { effectsOf } from "./effects";
import { PluginMenu } from "./PluginMenu";
import { Sparkline } from "./Sparkline";
import { Titles } from "./Titles";

/** More than fits. The whole of it is in the tooltip. */
const MAX_CHARS = 400;

export function Result({ node, plugin }: { node: Monitor; plugin: Plugin }) {
  const reading = useReading(plugin.path);
  const [aimedAt, aim] = useState<PluginItem>();
  const body = useRef<HTMLDivElement>(null);
  useFocusRequest(
    node.id,
    useCallback((id: NodeId) => {
      const menu = body.current?.querySelector<HTMLElement>("[role=tree]");
      return menu ? menu.focus({ preventScroll: true }) : focusFrame(id);
    }, []),
  );

  const { output, at, failure, history = [], error } = reading ?? {};
  const choose = (item: PluginItem) => attempt(click(node, item));
  // A failure shows in the reading.
  const enter = () => void core.call("plugins_refresh", { path: plugin.path, opened: true }).catch(() => {});
  return (
    <div ref={body} className="relative flex min-h-0 flex-1 flex-col">
      {output ? (
        <>
          <div className="shrink-0">
            <Titles titles={output.titles} choose={choose} aim={aim} />
            {history.length > 1 && <Sparkline values={history} />}
          </div>
          <PluginMenu node={node} menu={output.menu} choose={choose} aim={aim} enter={enter} />
        </>
      ) : (
        <Placeholder
          icon={failure || error ? CircleAlert : Hourglass}
          text={t(failure || error ? "monitors.noResult" : reading ? "monitors.firstRun" : "plugins.loading")}
        />
      )}
      {failure && <Failure failure={failure} />}
      {error && (
        <div className="border-t px-3 py-1.5">
          <ErrorText error={error} />
        </div>
      )}
      <footer className="flex h-6.5 shrink-0 items-center justify-between gap-2 border-t px-3 text-xs text-faint">
        <span data-updated className="truncate">
          {at && (
            <Slotted text={t("monitors.updated", { ago: SLOT })}>
              <TimeAgo at={at} />
            </Slotted>
          )}
        </span>
        <span dir="auto" title={plugin.path} className="truncate">
          {intervalText(plugin)}
        </span>
      </footer>
      {aimedAt && <Effects item={aimedAt} />}
    </div>
  );
}

function Failure({ failure: { cause, message, stderr, at } }: { failure: NonNullable<Reading["failure"]> }) {
  return (
    <div
      data-failure={cause}
      tabIndex={0}
      role="group"
      aria-label={t("monitors.failed")}
      className="max-h-3/5 shrink-0 overflow-y-auto border-t bg-header px-3 py-1.5 text-sm"
    >
      <p className="flex items-center gap-1.5">
        <CircleAlert size={13} className="text-danger" />
        <span className="flex-1 font-medium text-danger">{t(`monitors.causes.${cause}`)}</span>
        <span className="text-xs text-faint">
          <TimeAgo at={at} />
        </span>
      </p>
      <p className="wrap-anywhere text-muted select-text">
        <Worded text={message} />
      </p>
      {stderr.trim() !== "" && (
        <Fold summary={t("monitors.stderr")} startsOpen={stderr.length < MAX_CHARS}>
          <p dir="ltr" className="text-xs">
            <Exact text={stderr.replaceAll("\r\n", "\n").trimEnd()} />
          </p>
        </Fold>
      )}
    </div>
  );
}

/** It lies over the footer and lets the pointer through, so that no row moves or is blocked when it grows. */
function Effects({ item }: { item: PluginItem }) {
  const effects = effectsOf(item);
  if (effects.length === 0) return null;
  return (
    <div
      data-effects
      className="pointer-events-none absolute inset-x-0 bottom-0 min-h-6.5 border-t bg-header px-3 py-1 text-xs"
    >
      {effects.map(({ verb, subject = "" }) => (
        <p key={verb} className="line-clamp-4">
          <span className="text-faint">{verb}</span>{" "}
          <Exact text={subject.length > MAX_CHARS ? `${subject.slice(0, MAX_CHARS)}…` : subject} />
        </p>
      ))}
    </div>
  );
}
