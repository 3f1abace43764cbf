// A session's text as rendered Markdown, whose tasks can be ticked.

import { lazy, Suspense, useCallback, useMemo } from "react";
import type { NodeId } from "../../../ipc";
import type { DocumentSession } from "../session";
import { useText } from "../sessions";

const Markdown = lazy(() => import("./Markdown"));

/** Longer text would hold up the window while it is parsed. */
export const MAX_RENDERED = 200_000;

/** Without `path` it is a Note. */
export function Rendered({ node, path, session }: { node: NodeId; path?: string; session: DocumentSession }) {
  const doc = useText(session);
  const text = useMemo(() => doc.toString(), [doc]);
  const setTask = useCallback(
    (at: number, isDone: boolean) => {
      session.update({ changes: { from: at, to: at + 1, insert: isDone ? "x" : " " } });
      void session.save();
    },
    [session],
  );
  return (
    <Suspense>
      <Markdown node={node} path={path} text={text} setTask={setTask} />
    </Suspense>
  );
}
