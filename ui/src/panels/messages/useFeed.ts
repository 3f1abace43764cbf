// The messages that the panel lists: pages from the core, kept true by its events.

import { useEffect, useMemo, useState } from "react";
import { createStore, useStore } from "zustand";
import { type ApiError, core, type Message, type NodeId, toApiError } from "../../ipc";
import { watchMessages } from "../../ipc/messages";

const PAGE = 50;

interface Feed {
  /** Newest first. Absent until the first page is there. */
  loaded?: Message[];
  hasOlder: boolean;
  /** What events have told, which is never older for long than what a page says. */
  heard: ReadonlyMap<string, Message>;
  error?: ApiError;
}

function createFeed(node?: NodeId) {
  const store = createStore<Feed>(() => ({ hasOlder: false, heard: new Map() }));
  let latest = 0;

  async function load(known: Message[]) {
    const mine = ++latest;
    try {
      const page = await core.call("messages_list", { node, before: known.at(-1)?.id, limit: PAGE + 1 });
      if (mine !== latest) return;
      store.setState({ loaded: [...known, ...page.slice(0, PAGE)], hasOlder: page.length > PAGE, error: undefined });
    } catch (error) {
      if (mine === latest) store.setState({ error: toApiError(error) });
    }
  }

  function hear(message?: Message) {
    if (!message) {
      store.setState({ heard: new Map() });
      void load([]);
    } else if (!node || message.to === node || message.from === node) {
      store.setState(({ heard }) => ({ heard: new Map(heard).set(message.id, message) }));
    }
  }
  return { store, hear, loadMore: () => void load(store.getState().loaded ?? []) };
}

function merge({ loaded, hasOlder, heard }: Feed): Message[] | undefined {
  if (!loaded) return undefined;
  const time = ({ sent_at }: Message) => Date.parse(sent_at);
  const ids = new Set(loaded.map(({ id }) => id));
  // A change to a message on a page that has not been asked for must not leave a gap in the list.
  const isNew = (message: Message) => !ids.has(message.id) && (!hasOlder || time(message) >= time(loaded[0]!));
  const added = [...heard.values()].filter(isNew).sort((a, b) => time(a) - time(b));
  return [...added.reverse(), ...loaded.map((message) => heard.get(message.id) ?? message)];
}

/** For one `node` only, so the caller's key must change with it. */
export function useFeed(node?: NodeId) {
  const [{ store, hear, loadMore }] = useState(() => createFeed(node));
  useEffect(() => {
    const stop = watchMessages(hear);
    hear();
    return stop;
  }, [hear]);
  const feed = useStore(store);
  return { messages: useMemo(() => merge(feed), [feed]), hasOlder: feed.hasOlder, error: feed.error, loadMore };
}
