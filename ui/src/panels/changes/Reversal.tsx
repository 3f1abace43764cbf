// Previews undoing a turn, or redoing it, and then does it.

import clsx from "clsx";
import { useCallback, useMemo, useState } from "react";
import { core, type PlannedFile, type Turn } from "../../ipc";
import { Button } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { Switch } from "../../kit/Switch";
import { toast } from "../../kit/toasts";
import { useQuery } from "../../kit/useQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { Caveats } from "./Caveats";
import { DiffPane } from "./DiffPane";
import { FileLine, List, ListHeading, Pending, Sidebar } from "./lists";

const isWritten = ({ action }: PlannedFile) => action !== "conflict" && action !== "nothing";

function remarkOn({ action, conflict }: PlannedFile) {
  if (conflict) return t(`changes.preview.clash.${conflict}`);
  return action === "merge" ? t("changes.preview.merge") : t(`changes.preview.action.${action}`);
}

export function Reversal({ turn: { id }, onClose }: { turn: Turn; onClose(): void }) {
  const load = useCallback(
    () => Promise.all([core.call("turns_preview", { id }), core.call("turns_get", { id })]),
    [id],
  );
  const { data, error, reload } = useQuery(load);
  const [preview, details] = data ?? [];
  const rows = useMemo(() => preview?.files.map((file) => ({ ...file, id: file.path })) ?? [], [preview]);
  const [chosen, choose] = useState<string>();
  const current = rows.find(({ path }) => path === chosen) ?? rows.find(({ conflict }) => conflict) ?? rows[0];
  const loadDiff = useCallback(
    () => core.call("turns_diff", { id, path: current?.path ?? "", preview: true }),
    [id, current],
  );
  const [keep, setKeep] = useState<string[]>([]);
  // The human's choice to skip holds only for the conflicts that they saw.
  const [skippedIn, setSkippedIn] = useState<string>();
  const { version = "", turn } = preview ?? {};
  const skips = skippedIn === version;
  const verb = turn?.undone ? "redo" : "undo";

  const writing = useSubmit(async () => {
    await core.call(`turns_${verb}`, { id, version, keep, skip_conflicts: skips }).catch((cause: unknown) => {
      reload();
      throw cause;
    });
    toast(t(`changes.preview.${verb}ne`));
  }, onClose);

  const conflicts = rows.filter(({ conflict }) => conflict).length;
  const isIncluded = (row: PlannedFile) => isWritten(row) && !keep.includes(row.path);
  const count = rows.filter(isIncluded).length;
  const isAllowed = turn && (conflicts === 0 || skips) && (count > 0 || (conflicts === 0 && keep.length === 0));
  const toggle = (row: PlannedFile) =>
    setKeep(isIncluded(row) ? [...keep, row.path] : keep.filter((path) => path !== row.path));

  return (
    <div
      data-takes-escape
      // The comment's own Esc comes first.
      onKeyDown={({ key, target }) => key === "Escape" && !(target instanceof HTMLTextAreaElement) && onClose()}
      className="flex min-h-0 flex-1 flex-col"
    >
      {turn ? (
        <div className="flex min-h-0 flex-1">
          <Sidebar>
            <ListHeading text={t("changes.preview.files")} />
            <List<PlannedFile & { id: string }>
              takesKeyboard
              label={t("changes.preview.files")}
              items={rows}
              current={current}
              onCurrent={({ path }) => choose(path)}
              onToggle={toggle}
            >
              {(row) => {
                const isOn = isIncluded(row);
                const label = t(`changes.preview.${isOn ? "included" : "kept"}`);
                return (
                  <FileLine path={row.path} tick={{ isOn, label, toggle: () => toggle(row) }}>
                    <span className={clsx("shrink-0 text-sm", row.conflict ? "text-danger" : "text-muted")}>
                      {t(`changes.preview.action.${keep.includes(row.path) ? "nothing" : row.action}`)}
                    </span>
                  </FileLine>
                );
              }}
            </List>
            <p className="px-3 py-1.5 text-sm text-faint">{t("changes.preview.hint")}</p>
          </Sidebar>
          <div className="flex min-w-0 flex-1 flex-col bg-surface">
            <Caveats turn={turn} leftOut={details?.left_out} />
            {current && (
              <DiffPane key={current.id} agent={turn.node} file={current} load={loadDiff} remark={remarkOn(current)} />
            )}
          </div>
        </div>
      ) : (
        <Pending error={error} retry={reload} />
      )}
      <footer className="flex min-h-12 shrink-0 items-center gap-2 border-t py-2 pe-2 ps-3">
        <div className="min-w-0 flex-1 text-muted">
          {writing.error ? <ErrorText error={writing.error} /> : t("changes.preview.nothingYet")}
        </div>
        {conflicts > 0 && (
          <div className="me-2">
            <Switch
              label={t("changes.preview.skip", { count: conflicts })}
              isOn={skips}
              onChange={(isOn) => setSkippedIn(isOn ? version : undefined)}
            />
          </div>
        )}
        <Button onClick={onClose}>{t("common.cancel")}</Button>
        {turn && (
          <Button look="primary" disabled={!isAllowed || writing.isBusy} onClick={() => writing.submit()}>
            {t(`changes.preview.${verb}`, { count })}
          </Button>
        )}
      </footer>
    </div>
  );
}
