// What git sees as changed in the agent's tree, to read, stage and commit.

import { CircleCheck, FolderGit2, Scissors } from "lucide-react";
import { useCallback, useEffect, useMemo, useState } from "react";
import { type ChangedFile, core, type NodeId, type WorkingChanges } from "../../ipc";
import { Button } from "../../kit/Button";
import { Banner, Placeholder } from "../../kit/notices";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { CommitForm, useGit } from "./CommitForm";
import { DiffPane } from "./DiffPane";
import { FileLine, List, ListHeading, Pending, Sidebar, StatusLetter } from "./lists";

/** No event tells of a change to any file, or to the index. */
const POLL_MS = 2500;

type Row = ChangedFile & { id: string; staged: boolean };

/** By path, so that a file stays in its place when it is staged. */
function rowsOf({ staged, unstaged }: WorkingChanges): Row[] {
  const rows = (files: ChangedFile[], is: boolean) =>
    files.map((it) => ({ ...it, staged: is, id: `${is}:${it.path}` }));
  return [...rows(staged, true), ...rows(unstaged, false)].sort((a, b) => a.path.localeCompare(b.path));
}

interface WorkingTreeProps {
  agent: NodeId;
  takesKeyboard: boolean;
  showTurns(): void;
}

export function WorkingTree({ agent: node, takesKeyboard, showTurns }: WorkingTreeProps) {
  const { data: changes, error, reload } = useQuery(useCallback(() => core.call("changes_get", { node }), [node]));
  useEffect(() => {
    const timer = setTimeout(reload, POLL_MS);
    return () => clearTimeout(timer);
  }, [changes, error, reload]);
  const rows = useMemo(() => (changes ? rowsOf(changes) : []), [changes]);
  const [chosen, choose] = useState<Row>();
  const current = rows.find(({ id }) => id === chosen?.id) ?? rows.find(({ path }) => path === chosen?.path) ?? rows[0];
  // Each answer makes new rows, so the diff is read again too.
  const loadDiff = useCallback(
    () => core.call("changes_diff", { node, path: current?.path ?? "", staged: current?.staged }),
    [node, current],
  );
  const git = useGit(reload);

  if (!changes) return <Pending error={error} retry={reload} />;
  if (!current) {
    const state = changes.is_repository ? "clean" : "none";
    return (
      <Placeholder
        icon={changes.is_repository ? CircleCheck : FolderGit2}
        title={t(`changes.tree.${state}.title`)}
        text={t(`changes.tree.${state}.text`, { root: changes.root })}
      >
        <Button onClick={showTurns}>{t("changes.tree.showTurns")}</Button>
      </Placeholder>
    );
  }

  function move(files: ChangedFile[], staged: boolean) {
    const paths = files.map(({ path }) => path);
    git.run((trusted) => core.call(staged ? "changes_unstage" : "changes_stage", { node, paths, trusted }));
  }
  const toggle = (row: Row) => move([row], row.staged);
  const isAllStaged = changes.unstaged.length === 0;
  const stateOf = (row: Row) => t(`changes.tree.${row.staged ? "staged" : "unstaged"}`);

  return (
    <div className="flex min-h-0 flex-1 phone:flex-col">
      <Sidebar>
        <ListHeading text={t("changes.tree.counted", { staged: changes.staged.length, total: rows.length })}>
          <Button small look="quiet" onClick={() => move(isAllStaged ? changes.staged : changes.unstaged, isAllStaged)}>
            {t(`changes.tree.${isAllStaged ? "unstageAll" : "stageAll"}`)}
          </Button>
        </ListHeading>
        <List<Row>
          {...{ current, takesKeyboard }}
          label={t("changes.tree.files")}
          items={rows}
          onCurrent={choose}
          onToggle={toggle}
        >
          {(row) => (
            <FileLine path={row.path} tick={{ isOn: row.staged, label: stateOf(row), toggle: () => toggle(row) }}>
              <StatusLetter status={row.status} />
            </FileLine>
          )}
        </List>
        <p className="px-3 py-1.5 text-sm text-faint phone:hidden">{t("changes.tree.hint")}</p>
        {changes.truncated && <Banner icon={Scissors} text={t("changes.tree.truncated")} />}
        <CommitForm agent={node} changes={changes} git={git} />
      </Sidebar>
      <DiffPane key={current.id} agent={node} file={current} load={loadDiff} remark={stateOf(current)}>
        <Button small onClick={() => toggle(current)}>
          {t(`changes.tree.${current.staged ? "unstage" : "stage"}`)}
        </Button>
      </DiffPane>
    </div>
  );
}
