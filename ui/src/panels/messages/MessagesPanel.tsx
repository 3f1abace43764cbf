// The side panel with the messages to agents. While it is closed, nothing of it listens or loads.

import { MessagesSquare } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import type { NodeId } from "../../ipc";
import { labelOf, useCore } from "../../ipc/store";
import { Boundary } from "../../kit/Boundary";
import { Button, Tip } from "../../kit/Button";
import { ErrorText, Failed, Placeholder } from "../../kit/notices";
import { SidePanel } from "../../kit/SidePanel";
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
    <SidePanel
      id={PANEL_ID}
      ref={panel}
      title={t("messages.title")}
      className="w-(--activity-width) border-s"
      tools={
        <FilterMenu
          name={t("messages.filter")}
          value={filter}
          textOf={labelOf}
          values={() => agents.map(({ id }) => id)}
          onChange={filterBy}
        />
      }
      toggle={messagesAction()}
      closeLabel={t("messages.close")}
      onClose={closeMessages}
      hasRule
    >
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
    </SidePanel>
  );
}

function List({ filter }: { filter?: NodeId }) {
  const { messages, hasOlder, error, loadMore } = useFeed(filter);
  if (!messages && error) return <Failed error={error} retry={loadMore} />;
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
