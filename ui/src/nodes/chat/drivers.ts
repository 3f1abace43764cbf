// Which agents are chats, and what the driver of each can do.

import type { AgentSettings, ChatAbilities, Driver, NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";

const CHATS: Driver[] = ["builtin", "acp", "pi-rpc"];

export const isChat = ({ driver }: AgentSettings) => CHATS.includes(driver);

/** Nothing, until its program has said. */
export const useAbility = (node: NodeId, ability: keyof ChatAbilities) =>
  useCore((state) => state.chats.get(node)?.can[ability] ?? false);

/** Nothing, once it has been removed. */
export const useAgent = (id: NodeId) =>
  useCore(({ nodes }) => {
    const node = nodes.get(id);
    return node?.kind === "agent" ? node : undefined;
  });
