// The built-in agent's content: its last exchange, and its question if it has one.

import { Bot, CircleAlert, MessageSquare } from "lucide-react";
import { type FormEvent, useCallback, useEffect, useState } from "react";
import { type ChatMessage, core, type NodeId, type ToolCall } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { Button } from "../../../kit/Button";
import { Placeholder } from "../../../kit/notices";
import { attempt } from "../../../kit/toasts";
import { useQuery } from "../../../kit/useQuery";
import { t } from "../../../locales";
import { MessageText } from "../../../panels/messages/MessageText";
import { compose } from "../../../panels/messages/state";
import { focusFrame, useFocusRequest } from "../../focus";

const SHOWN_MESSAGES = 40;

async function lastTurn(node: NodeId): Promise<ChatMessage[]> {
  const session = (await core.call("sessions_list", { node })).find(({ current }) => current);
  if (!session) return [];
  const messages = await core.call("sessions_messages", { id: session.id, limit: SHOWN_MESSAGES });
  return messages.slice(
    Math.max(
      0,
      messages.findLastIndex(({ sender }) => sender && !sender.steered),
    ),
  );
}

export function Conversation({ node }: { node: NodeId }) {
  const status = useCore((state) => state.agents.get(node));
  const activity = useCore((state) => state.activity.get(node));
  const { data: messages, error, reload } = useQuery(useCallback(() => lastTurn(node), [node]));
  useEffect(reload, [reload, status, activity]);
  useFocusRequest(node, focusFrame);

  const write = (
    <Button small icon={MessageSquare} onClick={() => compose(node)}>
      {t("messages.write")}
    </Button>
  );
  if (error) {
    return (
      <Placeholder icon={CircleAlert} text={error.message}>
        <Button onClick={reload}>{t("common.retry")}</Button>
      </Placeholder>
    );
  }
  if (!messages?.length) {
    return messages ? (
      <Placeholder icon={Bot} text={t("team.builtin.empty")}>
        {write}
      </Placeholder>
    ) : null;
  }
  return (
    <div className="flex min-h-0 flex-1 flex-col-reverse overflow-auto">
      <div className="flex grow flex-col items-start gap-2 p-3">
        {messages.map((message) => (
          <Said key={message.index} message={message} />
        ))}
        {status?.state === "idle" && write}
      </div>
    </div>
  );
}

function Said({ message: { session, role, parts, error } }: { message: ChatMessage }) {
  return (
    <>
      {parts.map((part, place) =>
        part.type === "text" ? (
          <div key={place} className={role === "user" ? "self-stretch rounded-md bg-hover px-3 py-2" : undefined}>
            <MessageText text={part.text} />
          </div>
        ) : (
          part.type === "tool_call" && <Call key={place} session={session} call={part} />
        ),
      )}
      {error && <p className="wrap-anywhere text-danger select-text">{error.message}</p>}
    </>
  );
}

function Call({ session, call }: { session: string; call: ToolCall }) {
  const [text, setText] = useState("");
  const { question } = call.details;
  if (!question) {
    const subject = Object.values(call.arguments ?? {}).find((value) => typeof value === "string");
    return (
      <p className="max-w-full truncate font-mono text-sm text-muted">
        <span className={call.state === "failed" ? "text-danger" : "text-ink"}>{call.name}</span> {subject}
      </p>
    );
  }
  const answer = (text: string) => attempt(core.call("sessions_answer", { id: session, call: call.id, text }));
  function submit(event: FormEvent) {
    event.preventDefault();
    answer(text);
  }
  return (
    <form onSubmit={submit} className="flex flex-col gap-2 self-stretch rounded-md border p-3">
      <MessageText text={question.text} />
      <div className="flex flex-wrap gap-2">
        {question.options.map((option) => (
          <Button key={option} small type="button" onClick={() => answer(option)}>
            {option}
          </Button>
        ))}
      </div>
      <input
        value={text}
        aria-label={t("team.builtin.answer")}
        placeholder={t("team.builtin.answer")}
        onChange={({ target }) => setText(target.value)}
        className="field"
      />
    </form>
  );
}
