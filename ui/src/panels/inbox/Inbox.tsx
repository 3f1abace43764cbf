// Everything that needs the human, in one list.

import { CircleCheck, Inbox as InboxIcon, OctagonX } from "lucide-react";
import { type KeyboardEvent, useEffect, useLayoutEffect, useRef } from "react";
import { goTo } from "../../canvas/camera";
import { core, type Node } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import type { Action } from "../../kit/Menu";
import { Placeholder } from "../../kit/notices";
import { closeOverlay, openOverlay } from "../../kit/overlay";
import { attempt, toast } from "../../kit/toasts";
import { t } from "../../locales";
import { type Report, useAgentNews } from "../../nodes/agent/notices";
import { useDocumentStatus } from "../../nodes/document/sessions";
import { useTroubles } from "../../nodes/schedule/troubles";
import { changesIn, useSpecs } from "../../nodes/specification/store";
import { needOf, useNodesInNeed } from "../attention";
import { usePlugins } from "../plugins/store";
import { haltText } from "../plugins/words";
import { NoticeCard, UnconfirmedCard } from "./AgentCards";
import { AlertCard } from "./AlertCard";
import { ApprovalCard } from "./ApprovalCard";
import { TitleCard, titleItem } from "./TitleCard";
import { TroubleCard } from "./TroubleCard";

/** After the list has shifted, a click this soon was aimed at something else. */
const SHIFT_MS = 400;

export const openInbox = (first?: string) => openOverlay(<Inbox first={first} />);

export const inboxAction = (): Action => ({
  id: "inbox",
  label: t("inbox.title"),
  icon: InboxIcon,
  shortcut: { code: "KeyB" },
  run: () => openInbox(),
});

export const stopAllAction = (): Action => ({
  id: "stop-all",
  label: t("inbox.stopAll"),
  icon: OctagonX,
  shortcut: { code: "KeyH", macShift: true },
  run: () => core.call("runs_stop_all", {}).then(() => toast(t("inbox.stopped"))),
});

/** Tells whether the item at an index has just come to where another was. `keys` has one for each item. */
function useShifts(keys: string[]): (index: number) => boolean {
  const before = useRef(keys);
  const shift = useRef({ from: 0, at: -Infinity });
  const isRecent = () => performance.now() - shift.current.at < SHIFT_MS;
  useLayoutEffect(() => {
    const from = before.current.findIndex((key, index) => keys[index] !== key);
    before.current = keys;
    if (from >= 0)
      shift.current = { from: Math.min(from, isRecent() ? shift.current.from : from), at: performance.now() };
  });
  return (index) => isRecent() && index >= shift.current.from;
}

function Inbox({ first }: { first?: string }) {
  const approvals = [...useCore((state) => state.approvals).values()];
  const alerts = [...useCore((state) => state.alerts).values()];
  const titles = useCore((state) => state.monitorNotices);
  const troubles = useTroubles();
  const nodes = useNodesInNeed();
  const { urgent, finished, unconfirmed } = useAgentNews();
  const reportKey = ({ id, notices }: Report) => `${id} ${notices.length}`;
  const shown = [
    ...[...approvals, ...alerts, ...troubles.map(({ node }) => node), ...unconfirmed].map(({ id }) => id),
    ...urgent.map(reportKey),
    ...titles.map(titleItem),
    ...nodes.map(({ id }) => id),
    ...finished.map(reportKey),
  ];
  const isEmpty = shown.length === 0;
  const list = useRef<HTMLDivElement>(null);
  const items = () => [...list.current!.querySelectorAll<HTMLElement>("[data-item]")];

  // Only at first. Were the keyboard handed on when a question goes, a key meant for that one could answer the next.
  useEffect(() => {
    const timer = setTimeout(() =>
      (items().find((it) => !first || it.dataset.item === first) ?? list.current)?.focus(),
    );
    return () => clearTimeout(timer);
  }, [first]);
  const hasJustShifted = useShifts(shown);
  useEffect(() => {
    if (list.current && !list.current.contains(document.activeElement)) list.current.focus();
  });

  function onKeyDown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    const all = items();
    all.at((all.findIndex((item) => item.contains(document.activeElement)) + step) % all.length)?.focus();
  }

  return (
    <Dialog wide title={t("inbox.title")}>
      <div
        ref={list}
        tabIndex={-1}
        onKeyDown={onKeyDown}
        onClickCapture={(event) =>
          event.detail > 0 &&
          hasJustShifted(items().findIndex((item) => item.contains(event.target as Element))) &&
          event.stopPropagation()
        }
        className="outline-none"
      >
        <div className="flex h-11 items-center gap-3 pe-2 ps-4 phone:h-14">
          <p aria-hidden className="text-lg font-semibold">
            {t("inbox.title")}
          </p>
          {!isEmpty && <p className="text-sm text-faint phone:hidden">{t("inbox.hint")}</p>}
          <Button small look="quiet" icon={OctagonX} className="ms-auto" onClick={() => attempt(stopAllAction().run())}>
            {t("inbox.stopAll")}
          </Button>
        </div>
        {approvals.map((approval) => (
          <ApprovalCard key={approval.id} approval={approval} />
        ))}
        {alerts.map((alert) => (
          <AlertCard key={alert.id} alert={alert} />
        ))}
        {troubles.map((trouble) => (
          <TroubleCard key={trouble.node.id} trouble={trouble} />
        ))}
        {unconfirmed.map((message) => (
          <UnconfirmedCard key={message.id} message={message} />
        ))}
        {urgent.map((report) => (
          <NoticeCard key={report.id} report={report} />
        ))}
        {titles.map((notice) => (
          <TitleCard key={notice.node} notice={notice} />
        ))}
        {nodes.map((node) => (
          <NodeInNeed key={node.id} node={node} />
        ))}
        {finished.map((report) => (
          <NoticeCard key={report.id} report={report} />
        ))}
        {isEmpty && (
          <div className="flex border-t py-4">
            <Placeholder icon={CircleCheck} text={t("actions.nothingInNeed")} />
          </div>
        )}
      </div>
    </Dialog>
  );
}

function NodeInNeed({ node }: { node: Node }) {
  const need = useCore(({ ptys }) => needOf(node, ptys.get(node.id), labelOf));
  const plugin = usePlugins(({ byNode }) => byNode.get(node.id));
  const hasConflict = useDocumentStatus(node.id)?.hasConflict;
  const count = useSpecs(() => changesIn(node.id));
  const documentNeed = hasConflict ? t("inbox.conflict") : t("specification.changes.status", { count });
  return (
    <button
      data-item
      type="button"
      onClick={() => {
        closeOverlay();
        goTo(node);
      }}
      className="flex w-full gap-2 border-t px-4 py-3 text-start hover:bg-hover"
    >
      <span dir="auto" className="max-w-48 shrink-0 truncate font-semibold">
        {node.label}
      </span>
      <span dir="auto" className="truncate text-muted">
        {need ?? haltText(plugin?.state) ?? documentNeed}
      </span>
    </button>
  );
}
