// An agent's turns, and what each one changed.

import { CircleAlert, EyeOff, History, Loader, Redo2, Undo2 } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useMemo, useRef, useState } from "react";
import { core, type NodeId, type Turn } from "../../ipc";
import { useLabel } from "../../ipc/store";
import { useTurnNews } from "../../ipc/turns";
import { Button } from "../../kit/Button";
import { Banner, Placeholder } from "../../kit/notices";
import { baseName } from "../../kit/paths";
import { TimeAgo } from "../../kit/TimeAgo";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { formatList } from "../../locales/format";
import { Caveats } from "./Caveats";
import { DiffPane } from "./DiffPane";
import { FileLine, List, ListHeading, Pending, Sidebar, StatusLetter } from "./lists";
import { Reversal } from "./Reversal";

export function Turns({ agent: node, startsUndo, first }: { agent: NodeId; startsUndo: boolean; first?: number }) {
  const label = useLabel(node);
  const hasLooked = useRef(false);
  const load = useCallback(() => {
    // Only opening the list is the human's look, which ends a quiet turn.
    const passive = hasLooked.current;
    hasLooked.current = true;
    return core.call("turns_list", { node, passive });
  }, [node]);
  const { data: list, error, reload } = useQuery(load);
  useEffect(() => useTurnNews.subscribe(reload), [reload]);
  const [chosen, choose] = useState(first);
  const [stage, setStage] = useState<"opened" | "previewing" | "returned">(startsUndo ? "previewing" : "opened");

  if (!list) return <Pending error={error} retry={reload} />;
  const { turns } = list;
  const working = list.working_since && <Banner icon={Loader} tone="active" text={t("changes.turns.working")} />;
  const current = turns.find(({ id }) => id === chosen) ?? turns.find(({ undone }) => !undone) ?? turns[0];
  if (!current) {
    const text = t("changes.turns.empty.text", { label });
    return (
      <>
        <Placeholder icon={History} title={t("changes.turns.empty.title")} text={text} />
        {working}
      </>
    );
  }
  // A turn that ends meanwhile must not take the place of the one in view.
  if (chosen !== current.id) choose(current.id);

  if (stage === "previewing" && current.file_count > 0) {
    return <Reversal turn={current} onClose={() => setStage("returned")} />;
  }
  const rows = turns.map((turn) => ({ id: String(turn.id), turn }));
  return (
    <TurnFiles turn={current} preview={() => setStage("previewing")}>
      <List
        label={t("changes.turns.list")}
        items={rows}
        rowHeight={52}
        current={rows.find(({ turn }) => turn === current)}
        takesKeyboard={stage !== "opened"}
        onCurrent={({ turn }) => {
          choose(turn.id);
          if (stage === "previewing") setStage("returned");
        }}
      >
        {({ turn }) => <TurnRow turn={turn} />}
      </List>
      {working}
    </TurnFiles>
  );
}

function TurnRow({ turn }: { turn: Turn }) {
  const names = formatList(turn.sample.map(baseName));
  const marks = [turn.undone && t("changes.turns.undone"), turn.others.length > 0 && t("changes.turns.shared")];
  return (
    <div className="flex h-full flex-col justify-center px-3">
      <p className="flex items-center gap-2">
        <span className="font-medium">
          {turn.problem ? t("changes.turns.failed") : t("changes.files", { count: turn.file_count })}
        </span>
        {marks.map(
          (mark) =>
            mark && (
              <span key={mark} className="rounded-sm border border-line-strong px-1 text-xs text-muted">
                {mark}
              </span>
            ),
        )}
        <span className="flex-1 truncate text-end text-sm text-muted">
          <TimeAgo at={turn.ended_at} />
        </span>
      </p>
      <p dir="auto" className="truncate text-sm text-muted">
        {turn.file_count > turn.sample.length ? t("changes.turns.more", { names }) : names}
      </p>
    </div>
  );
}

function TurnFiles({ turn, preview, children }: { turn: Turn; preview(): void; children: ReactNode }) {
  const { id } = turn;
  const { data, error } = useQuery(useCallback(async () => ({ id, ...(await core.call("turns_get", { id })) }), [id]));
  const details = data?.id === id ? data : undefined;
  const rows = useMemo(() => details?.files.map((file) => ({ ...file, id: file.path })) ?? [], [details]);
  const [chosen, choose] = useState<string>();
  const current = rows.find(({ path }) => path === chosen) ?? rows[0];
  const path = current?.path ?? "";
  const loadDiff = useCallback(() => core.call("turns_diff", { id, path }), [id, path]);
  const problem = turn.problem ?? error?.message;
  return (
    <div className="flex min-h-0 flex-1 phone:flex-col">
      <Sidebar>
        {children}
        <div className="border-t" />
        <ListHeading text={t("changes.turns.files")}>
          <Button small icon={turn.undone ? Redo2 : Undo2} disabled={turn.file_count === 0} onClick={preview}>
            {t(`changes.turns.${turn.undone ? "redo" : "undo"}`)}
          </Button>
        </ListHeading>
        <List label={t("changes.turns.files")} items={rows} current={current} onCurrent={(row) => choose(row.path)}>
          {(row) => (
            <FileLine path={row.path}>
              <StatusLetter status={row.status} />
            </FileLine>
          )}
        </List>
      </Sidebar>
      <div className="flex min-h-0 min-w-0 flex-1 flex-col bg-surface">
        <Caveats turn={turn} leftOut={details?.left_out} />
        {problem ? (
          <Placeholder icon={CircleAlert} title={t("changes.turns.problem")} text={problem} />
        ) : current ? (
          <DiffPane key={`${id}:${path}`} agent={turn.node} file={current} load={loadDiff} />
        ) : (
          details && <Placeholder icon={EyeOff} text={t("changes.turns.nothingKept")} />
        )}
      </div>
    </div>
  );
}
