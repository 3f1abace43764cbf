// The File node: a path on disk, in an editor.

import { DocumentView } from "../document/DocumentView";
import { useFileHeader } from "../document/header";
import type { NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";

export function FileNode({ node }: { node: NodeOf<"file"> }) {
  return (
    <NodeFrame {...useFileHeader(node)}>
      <DocumentView node={node} />
    </NodeFrame>
  );
}
