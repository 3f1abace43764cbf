// One chat for the built-in agent, ACP and Pi. It fills its parent, on the canvas or on a phone.

import type { NodeId } from "../../ipc";
import { Composer } from "./composer/Composer";
import { Conversation } from "./conversation/Conversation";
import { SessionBar } from "./sessions/SessionBar";

export function Chat({ node }: { node: NodeId }) {
  return (
    <div data-chat={node} className="@container relative flex min-h-0 min-w-0 flex-1 flex-col">
      <SessionBar node={node} />
      <Conversation node={node} />
      <Composer node={node} />
    </div>
  );
}
