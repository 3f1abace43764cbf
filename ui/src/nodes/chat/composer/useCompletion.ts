// The list of completions for the word at the caret, and its keys.

import { type KeyboardEvent, useCallback, useMemo, useState } from "react";
import { core, type NodeId } from "../../../ipc";
import { useQuery } from "../../../kit/useQuery";
import { draftOf } from "./drafts";
import { insertWords } from "./field";
import { type Suggestion, suggestCommands, suggestMentions } from "./suggestions";
import type { Trigger } from "./syntax";

export type Completion = ReturnType<typeof useCompletion>;

export function useCompletion(node: NodeId, typed: Trigger | undefined) {
  /** Where the word starts whose list Esc has closed. */
  const [closedAt, setClosedAt] = useState<number>();
  if (closedAt !== undefined && closedAt !== typed?.start) setClosedAt(undefined);
  const trigger = closedAt === undefined ? typed : undefined;
  const { kind, query = "" } = trigger ?? {};

  const agentsCommands = useMemo(
    () => (kind === "command" ? core.call("chats_commands", { node }).catch(() => []) : []),
    [node, kind],
  );
  const look = useCallback(async () => {
    const suggest = async () =>
      kind === "command" ? suggestCommands(node, await agentsCommands, query) : suggestMentions(node, query);
    return { kind, query, items: kind ? await suggest() : [] };
  }, [node, kind, query, agentsCommands]);
  const { data, error } = useQuery(look);
  // The list for the previous letter stays until the next is there, so that it does not flicker.
  const items = data && data.kind === kind ? data.items : [];
  const isFresh = data?.kind === kind && data?.query === query;

  const [picked, setPicked] = useState<{ query: string; index: number }>();
  if (picked && (!kind || picked.query !== query)) setPicked(undefined);
  const index = Math.max(0, Math.min(picked?.index ?? 0, items.length - 1));
  const pick = (at: number) => setPicked({ query, index: at });
  const accept = ({ words }: Suggestion) => insertWords(node, words, trigger);

  /** Enter goes on to `send` if there is nothing to complete. */
  async function complete(send?: () => void) {
    const { text } = draftOf(node).state;
    // A fast hand is ahead of the list.
    const item = isFresh ? items[index] : (await look().catch(() => undefined))?.items[0];
    if (draftOf(node).state.text !== text) return;
    const isTyped = item?.words === text.slice(trigger?.start, trigger?.end);
    if (item && !(isTyped && send && kind === "command")) accept(item);
    else send?.();
  }

  /** Whether the key was the list's. */
  function takeKey({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent, send: () => void): boolean {
    if (!trigger || shiftKey || ctrlKey || metaKey || altKey) return false;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const mayHaveItems = items.length > 0 || (!isFresh && !error);
    if (step && items.length > 0) pick((index + step + items.length) % items.length);
    else if (key === "Escape" && mayHaveItems) setClosedAt(trigger.start);
    else if ((key === "Enter" || key === "Tab") && mayHaveItems) void complete(key === "Enter" ? send : undefined);
    else return false;
    return true;
  }

  return { kind, items, index, error: trigger && error, pick, accept, takeKey };
}
