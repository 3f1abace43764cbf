// The side panel with the messages to agents. While it is closed, nothing of it listens or loads.

import { CircleAlert, MessagesSquare, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useMemo, useRef } from "react";
import type { NodeId } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Boundary } from "../../kit/Boundary";
import { Button, IconButton, Tip } from "../../kit/Button";
import { ErrorText, Placeholder } from "../../kit/notices";
import { t } from "../../locales";
import { FilterMenu } from "../activity/FilterMenu";
import { Composer } from "./Composer";
import { MessageRow } from "./MessageRow";
import { closeMessages, filterBy, messagesAction, PANEL_ID, useMessages } from "./state";
import { useFeed } from "./useFeed";

export function MessagesButton() {
  const isOpen = useMessages((state) => state.isOpen);
  const action = messagesAction();
  return (
    <Tip label={action.label} action={action}>
      <Button small look="quiet" className="h-7" icon={action.icon} aria-expanded={isOpen} onClick={action.run}>
        {t("messages.title")}
      </Button>
    </Tip>
  );
}

export const MessagesPanel = () => useMessages((state) => state.isOpen) && <Panel />;

function closeOnEscape({ key, target, currentTarget, nativeEvent }: KeyboardEvent) {
  // A menu's keys bubble here through its portal.
  if (key === "Escape" && !nativeEvent.isComposing && currentTarget.contains(target as Element)) closeMessages();
}

function Panel() {
  const nodes = useCore((state) => state.nodes);
  const agents = useMemo(() => [...nodes.values()].filter(({ kind }) => kind === "agent"), [nodes]);
  const filter = useMessages(({ filter }) => (filter && nodes.has(filter) ? filter : undefined));
  const panel = useRef<HTMLElement>(null);

  useEffect(() => {
    if (!panel.current!.contains(document.activeElement)) panel.current!.focus();
    document.body.toggleAttribute("data-has-messages", true);
    return () => document.body.removeAttribute("data-has-messages");
  }, []);

  return (
    <aside
      ref={panel}
      id={PANEL_ID}
      aria-label={t("messages.title")}
      tabIndex={-1}
      onKeyDown={closeOnEscape}
      className="nokey flex w-(--activity-width) shrink-0 flex-col border-s bg-surface outline-none"
    >
      <div className="flex h-10 shrink-0 items-center gap-1 border-b pe-2 ps-3">
        <h2 className="me-auto font-semibold">{t("messages.title")}</h2>
        <FilterMenu
          name={t("messages.filter")}
          value={filter}
          textOf={labelOf}
          values={() => agents.map(({ id }) => id)}
          onChange={filterBy}
        />
        <IconButton small icon={X} label={t("messages.close")} action={messagesAction()} onClick={closeMessages} />
      </div>
      <Boundary>
        {agents.length > 0 ? (
          <>
            {/* A removed agent's messages go with it, and come back with an undo. */}
            <List key={`${filter} ${agents.length}`} filter={filter} />
            <Composer agents={agents} />
          </>
        ) : (
          <Placeholder icon={MessagesSquare} text={t("messages.noAgents")} />
        )}
      </Boundary>
    </aside>
  );
}

function List({ filter }: { filter?: NodeId }) {
  const { messages, hasOlder, error, loadMore } = useFeed(filter);
  if (!messages && error) {
    return (
      <Placeholder icon={CircleAlert} text={error.message}>
        <Button onClick={loadMore}>{t("common.retry")}</Button>
      </Placeholder>
    );
  }
  if (!messages?.length) {
    const empty = filter ? t("messages.emptyFor", { label: labelOf(filter) }) : t("messages.empty");
    return <Placeholder icon={MessagesSquare} text={messages ? empty : t("messages.loading")} />;
  }
  return (
    // Reversed, so that it stays at the newest, beside the composer.
    <ul
      tabIndex={0}
      aria-label={t("messages.list")}
      className="-mt-px flex min-h-0 flex-1 flex-col-reverse overflow-y-auto"
    >
      {messages.map((message) => (
        <MessageRow key={message.id} message={message} />
      ))}
      {hasOlder && (
        <li className="flex flex-col items-center gap-1 p-2">
          <Button small look="quiet" onClick={loadMore}>
            {t("messages.older")}
          </Button>
          <ErrorText error={error} />
        </li>
      )}
    </ul>
  );
}
