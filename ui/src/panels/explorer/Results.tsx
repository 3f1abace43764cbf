// The lines of the workspace that have the text sought, under their files.

import { CircleAlert, TextSearch } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { type ApiError, core, toApiError } from "../../ipc";
import type { TextMatches, TextQuery } from "../../ipc/generated";
import { FileRow } from "../../kit/FileRow";
import { Placeholder } from "../../kit/notices";
import { attempt } from "../../kit/toasts";
import { Tree } from "../../kit/Tree";
import { t } from "../../locales";
import { openFile } from "../../nodes/file/open";
import { watchForChanges } from "./freshness";
import { listResults, type ResultRow } from "./rows";
import { useListFocus } from "./useListFocus";

const PAUSE_MS = 150;
const RETRY_MS = 1000;
/** Characters kept before a match, so that the match itself is in view. */
const LEAD = 14;

/** The latest answer, with the search that it is for. */
function useMatches(search: TextQuery) {
  const [answer, setAnswer] = useState<{ search: TextQuery; found?: TextMatches; error?: ApiError }>();
  useEffect(() => {
    let [isCurrent, isAsking, isOutdated] = [true, false, false];
    let timer = setTimeout(ask, PAUSE_MS);
    async function ask() {
      clearTimeout(timer);
      // Starting again at every change might never let a long search finish.
      isOutdated = isAsking;
      if (isAsking) return;
      isAsking = true;
      const next = await core.call("files_search", search).then(
        (found) => ({ search, found, error: undefined }),
        (error) => ({ search, error: toApiError(error) }),
      );
      isAsking = false;
      if (!isCurrent) return;
      // This one is still wanted, so what ended it came from another viewer of the workspace.
      const wasEnded = next.error?.code === "busy";
      if (!wasEnded) setAnswer(next);
      if (wasEnded || isOutdated) timer = setTimeout(ask, RETRY_MS);
    }
    const stopWatching = watchForChanges(ask);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
      stopWatching();
    };
  }, [search]);
  return answer;
}

export function Results({ search }: { search: TextQuery }) {
  const answer = useMatches(search);
  const isCurrent = answer?.search === search;
  useListFocus(isCurrent);

  if (!answer) return <Placeholder icon={TextSearch} text={t("navigation.searching")} />;
  const { found, error } = answer;
  const count = new Set(found?.matches.map(({ path }) => path)).size;
  const lines = t("navigation.search.lines", { count: found?.matches.length ?? 0 });
  const summary = found?.truncated
    ? t("navigation.search.truncated", { lines })
    : t("navigation.search.found", { lines, count });
  return (
    <div aria-busy={!isCurrent} className="flex min-h-0 flex-1 flex-col">
      <p dir="auto" role="status" className="h-6 shrink-0 truncate px-3 text-sm text-faint">
        {isCurrent ? found && summary : t("navigation.searching")}
      </p>
      {error && <Placeholder icon={CircleAlert} text={error.message} />}
      {found && count === 0 && <Placeholder icon={TextSearch} text={t("navigation.search.none")} />}
      {found && count > 0 && <Matches key={JSON.stringify(answer.search)} found={found} />}
    </div>
  );
}

function Matches({ found }: { found: TextMatches }) {
  const [collapsed, setCollapsed] = useState<ReadonlySet<string>>(new Set());
  const rows = useMemo(() => listResults(found.matches, collapsed), [found, collapsed]);
  const [cursor, setCursor] = useState(rows[1]?.id);

  function toggle({ path }: ResultRow) {
    const next = new Set(collapsed);
    if (!next.delete(path)) next.add(path);
    setCollapsed(next);
  }

  const rowProps = ({ path, count = 0, match }: ResultRow) => ({
    title: match
      ? `${match.line}: ${(match.before + match.found + match.after).trim()}`
      : `${path}, ${t("navigation.search.lines", { count })}`,
  });

  return (
    <Tree
      label={t("navigation.search.results")}
      rows={rows}
      cursor={cursor}
      onCursor={setCursor}
      onToggle={toggle}
      onOpen={({ path, match }) => attempt(openFile(path, match))}
      rowProps={rowProps}
    >
      {({ path, count, match }) => {
        if (!match) {
          return (
            <>
              <FileRow path={path} />
              <span className="text-xs text-muted tabular-nums">{count}</span>
            </>
          );
        }
        const before = Array.from(match.before.trimStart());
        return (
          <>
            <span className="min-w-6 shrink-0 text-end text-xs text-faint tabular-nums">{match.line}</span>
            <span className="overflow-hidden text-sm text-ellipsis whitespace-pre text-muted">
              {before.length > LEAD && "…"}
              {before.slice(-LEAD).join("")}
              <mark className="rounded-xs bg-match text-ink">{match.found}</mark>
              {match.after}
            </span>
          </>
        );
      }}
    </Tree>
  );
}
