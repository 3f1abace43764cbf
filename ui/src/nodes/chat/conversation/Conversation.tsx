// The conversation that a chat shows. What draws it, with its Markdown parser, is loaded on first use.

import { lazy, Suspense } from "react";
import type { NodeId } from "../../../ipc";

const Shown = lazy(() => import("./Shown"));

export function Conversation({ node }: { node: NodeId }) {
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <Suspense>
        <Shown node={node} />
      </Suspense>
    </div>
  );
}
