// The vendors' CLIs: which drivers they are, and which are installed.

import { type AgentSettings, core, type Driver } from "../../ipc";
import { useQuery } from "../../kit/useQuery";

const CLIS: Driver[] = ["claude-code", "codex", "opencode", "gemini", "pi"];

/** Only these take a model and flags, and have a conversation that outlasts their process. */
export const isCli = ({ driver }: AgentSettings) => CLIS.includes(driver);

export const listClis = () => core.call("agents_clis", {});

export const useClis = () => useQuery(listClis);

export const listChatPrograms = () => core.call("chats_programs", {});

/** The core knows a program by its file's name. */
export function useCanLoseShell({ driver, command }: AgentSettings): boolean {
  const name = command?.[0]?.replace(/^.*[\\/]|\.\w+$/g, "");
  const { data = [] } = useQuery(listChatPrograms);
  return data.some((it) => it.can_lose_shell && it.driver === driver && it.command?.[0] === name);
}
