// The Note node: informal Markdown that saves itself with the canvas.

import { t } from "../../locales";
import { DocumentView } from "../document/DocumentView";
import { useDocumentStatus } from "../document/sessions";
import type { NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";

export function NoteNode({ node }: { node: NodeOf<"note"> }) {
  const hasFailed = useDocumentStatus(node.id)?.saveError;
  const text = node.text.trimEnd();
  return (
    <NodeFrame
      node={node}
      status={hasFailed && { text: t("document.status.saveFailed"), tone: "danger" }}
      summary={text.slice(text.lastIndexOf("\n") + 1)}
    >
      <div className="contents [--editor-font:var(--font-sans)]">
        <DocumentView node={node} />
      </div>
    </NodeFrame>
  );
}
