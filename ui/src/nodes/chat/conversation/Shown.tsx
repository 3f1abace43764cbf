// Chooses between a conversation's messages, a word on how to begin, and why neither could be loaded.

import { Bot, CircleAlert } from "lucide-react";
import { useEffect } from "react";
import { useStore } from "zustand";
import type { NodeId, Session } from "../../../ipc";
import { useCore, useLabel } from "../../../ipc/store";
import { Button } from "../../../kit/Button";
import { Banner, Failed } from "../../../kit/notices";
import { t } from "../../../locales";
import { loadSessions, useSessions, useShownSession } from "../sessions/store";
import { MessageList } from "./MessageList";
import { Present } from "./Present";
import { ReadingContext, readingOf } from "./readings";
import { Todos } from "./Todos";
import { PAGE } from "./transcript";

export default function Shown({ node }: { node: NodeId }) {
  const session = useShownSession(node);
  const isLoaded = useSessions(({ all }) => all !== undefined);
  const error = useSessions((state) => state.error);
  if (session) return <Messages key={session.id} session={session} />;
  return isLoaded ? <Empty node={node} /> : error && <Failed error={error} retry={loadSessions} />;
}

function Messages({ session }: { session: Session }) {
  const reading = readingOf(session);
  useEffect(() => reading.hold(), [reading]);
  const { transcript } = reading;
  const length = useStore(transcript.store, ({ messages }) => messages?.length);
  const error = useStore(transcript.store, (state) => state.error);
  const isOpen = useStore(transcript.store, ({ messages }) => !!messages?.length && !messages.at(-1)?.ending);
  async function retry() {
    await transcript.refresh();
    const index = reading.place?.index ?? (length ?? 0) - PAGE;
    transcript.want(index - PAGE, index + PAGE);
  }

  if (length === undefined) return error && <Failed error={error} retry={retry} />;
  if (length === 0) return <Empty node={session.node} />;
  return (
    <ReadingContext value={reading}>
      <MessageList length={length}>
        <Present node={session.node} isLive={session.current || isOpen} />
      </MessageList>
      {error && (
        <Banner icon={CircleAlert} tone="danger" text={error.message}>
          <Button small onClick={retry}>
            {t("common.retry")}
          </Button>
        </Banner>
      )}
      <Todos todos={session.todos} />
    </ReadingContext>
  );
}

const HINTS = [
  ["@", "mention"],
  ["/", "command"],
  ["!", "shell"],
] as const;

function Empty({ node }: { node: NodeId }) {
  const label = useLabel(node);
  const isDead = useCore(({ chats }) => chats.get(node)?.process?.state === "dead");
  return (
    <div data-conversation className="flex min-h-0 flex-1 flex-col overflow-y-auto">
      {!isDead && (
        <div data-empty className="flex flex-1 flex-col items-center justify-center gap-2 p-4 text-center">
          <Bot size={20} className="text-agent" />
          <h2 className="text-lg font-semibold wrap-anywhere">{t("conversation.empty.title", { label })}</h2>
          <p className="max-w-96 text-muted">{t("conversation.empty.text")}</p>
          <ul className="mt-1 flex flex-wrap justify-center gap-x-4 gap-y-1 text-sm text-faint">
            {HINTS.map(([sign, name]) => (
              <li key={name}>
                <code className="me-1.5 rounded-sm border px-1 font-mono text-muted">{sign}</code>
                {t(`conversation.empty.${name}`)}
              </li>
            ))}
          </ul>
        </div>
      )}
      <Present node={node} isLive />
    </div>
  );
}
