// A Monitor's new title.

import { core, type MonitorNotice } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { t } from "../../locales";
import { Card, GoOrDismiss } from "./AgentCards";

export const titleItem = ({ node }: MonitorNotice) => `title-${node}`;

export const describeTitle = ({ node, title }: MonitorNotice) =>
  t("inbox.titleChange.arrival", { monitor: labelOf(node), title });

export function TitleCard({ notice }: { notice: MonitorNotice }) {
  const node = useCore((state) => state.nodes.get(notice.node));
  if (!node) return null;
  const dismiss = () => core.call("monitors_dismiss", { node: node.id });
  return (
    <Card id={titleItem(notice)} title={t("inbox.titleChange.heading", { monitor: node.label })} at={notice.at}>
      <p className="rounded-md border bg-surface px-3 py-2 wrap-anywhere select-text">{notice.title}</p>
      <p className="text-sm wrap-anywhere text-muted">{t("inbox.titleChange.before", { title: notice.before })}</p>
      <GoOrDismiss node={node} dismiss={dismiss} />
    </Card>
  );
}
