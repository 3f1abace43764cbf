// How a turn ended, or why it waits to try again, and what to do next.

import { CircleAlert, CircleStop, Copy, Cpu, MessageSquarePlus, Play, RotateCw, Server, Wallet } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { type ApiError, type ChatMessage, type ChatRetry, core, type NewMessage } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { Button, IconButton } from "../../../kit/Button";
import { copy } from "../../../kit/clipboard";
import { TimeAgo } from "../../../kit/TimeAgo";
import { attempt, toastError } from "../../../kit/toasts";
import { useSubmit } from "../../../kit/useSubmit";
import { Worded } from "../../../kit/Worded";
import { t } from "../../../locales";
import { unmarked } from "../../../locales/bidi";
import { openModelPicker } from "../../../panels/models/ModelButton";
import { openProviders } from "../../../panels/models/ProvidersDialog";
import { openSpending } from "../../../panels/models/SpendingDialog";
import { useSessions } from "../sessions/store";
import { handsBackKeyboard } from "./handBack";
import { asSent, textOf } from "./messages";
import { useMessage, useReading } from "./readings";
import { remedyFor } from "./remedies";

export function Ending({ message, isLast }: { message: ChatMessage; isLast: boolean }) {
  const { id, node } = useReading();
  const { ending, error, retry, role } = message;
  const isCurrent = useSessions(({ all }) => isLast && all?.get(id)?.current === true);
  // A button here acts on the agent as it is now.
  const isOpen = useCore(({ agents }) => isCurrent && role === "assistant" && agents.get(node)?.state === "idle");
  const process = useCore(({ chats }) => chats.get(node)?.process);
  // The notice under the messages says it, with the way to restart.
  if (isLast && process?.state === "dead" && process.cause === error?.message) return null;
  if (!ending) return error && <Retrying error={error} retry={retry} />;
  if (ending === "continued" || (ending === "done" && role === "user")) return null;
  if (ending === "failed") {
    const cause = error ?? { code: "internal", message: t("conversation.ending.failed") };
    return <Trouble text={cause.message}>{isOpen && <Remedies message={message} error={cause} />}</Trouble>;
  }
  if (ending === "done") return <Footer message={message} />;
  return (
    <div data-ending={ending} className="flex min-h-6 flex-wrap items-center gap-x-2 text-sm text-muted">
      <CircleStop size={13} className="text-faint" />
      {t(`conversation.ending.${ending}`)}
      {isOpen && ending !== "rejected" && (
        <Send icon={Play} label={t("conversation.goOn")} text={unmarked(t("conversation.goOnPrompt"))} />
      )}
    </div>
  );
}

function Footer({ message }: { message: ChatMessage }) {
  const text = textOf(message);
  return (
    <div data-ending="done" className="-ms-1.5 -mt-1.5 flex min-h-6 items-center gap-1 text-xs text-faint">
      {text && <IconButton small icon={Copy} label={t("conversation.copyAnswer")} onClick={() => copy(text)} />}
      <p className="truncate first:ps-1.5">
        {message.model && `${message.model} · `}
        <TimeAgo at={message.at} />
      </p>
    </div>
  );
}

export function Trouble({ text, children }: { text: string; children?: ReactNode }) {
  return (
    <div data-ending="failed" className="flex gap-2 rounded-md border border-danger/40 bg-danger/5 p-2.5">
      <CircleAlert size={14} className="mt-0.75 text-danger" />
      <div className="flex min-w-0 flex-1 flex-col gap-2">
        <p className="wrap-anywhere whitespace-pre-wrap select-text">
          <Worded text={text} />
        </p>
        {children}
      </div>
    </div>
  );
}

function Send({ icon, label, ...message }: Omit<NewMessage, "node"> & { icon: typeof Play; label: string }) {
  const { node } = useReading();
  const { submit, isBusy } = useSubmit(() => core.call("messages_send", { node, ...message }).catch(toastError));
  return (
    <Button ref={handsBackKeyboard} small icon={icon} aria-disabled={isBusy} onClick={() => submit()}>
      {label}
    </Button>
  );
}

function Remedies({ message, error }: { message: ChatMessage; error: ApiError }) {
  const { node } = useReading();
  const isBuiltin = useCore(({ chats }) => chats.get(node)?.process === undefined);
  const prompt = asSent(useMessage(message.index - 1));
  // A prompt of which nothing came may never have reached the model.
  const again = (message.parts.length === 0 && prompt) || { text: unmarked(t("conversation.goOnPrompt")) };
  const remedy = remedyFor(error, isBuiltin);
  return (
    <div className="flex flex-wrap gap-2">
      {remedy === "providers" && (
        <Button small look="primary" icon={Server} onClick={() => attempt(openProviders())}>
          {t("models.providers.action")}
        </Button>
      )}
      {remedy === "model" && (
        <Button small look="primary" icon={Cpu} onClick={() => openModelPicker(node)}>
          {t("models.button.choose")}
        </Button>
      )}
      {remedy === "cap" && (
        <Button small look="primary" icon={Wallet} onClick={() => openSpending(node)}>
          {t("models.spending.action")}
        </Button>
      )}
      {remedy === "newSession" && (
        <Button small icon={MessageSquarePlus} onClick={() => attempt(core.call("sessions_create", { node }))}>
          {t("conversation.newSession")}
        </Button>
      )}
      <Send icon={RotateCw} label={t("common.retry")} {...again} />
    </div>
  );
}

function Retrying({ error, retry }: { error: ApiError; retry?: ChatRetry }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = retry ? Math.ceil((Date.parse(retry.at) - now) / 1000) : 0;
  return (
    <div data-retry className="flex gap-2 rounded-md border p-2.5 text-sm">
      <RotateCw size={13} className="mt-0.5 text-agent" />
      <div className="min-w-0">
        <p className="font-medium tabular-nums">
          {t(`conversation.retry.${seconds > 0 ? "waits" : "now"}`, { seconds, attempt: retry?.attempt ?? 1 })}
        </p>
        <p className="wrap-anywhere text-muted select-text">
          <Worded text={error.message} />
        </p>
      </div>
    </div>
  );
}
