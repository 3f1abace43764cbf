// Short messages in a corner, for results and failures that have no place of their own.

import { BellRing, CircleAlert, CircleCheck, X } from "lucide-react";
import { Toast } from "radix-ui";
import { create } from "zustand";
import { toApiError } from "../ipc";
import { t } from "../locales";
import { directionOf } from "../locales/current";
import { Button, IconButton } from "./Button";
import { useIsPhone } from "./phone";
import { Worded } from "./Worded";

interface Message {
  text: string;
  isError?: boolean;
  /** Stays, in amber, since the user is needed. */
  isSummons?: boolean;
  action?: { label: string; run(): unknown };
}

const MAX_SHOWN = 4;
const useMessages = create<Message[]>(() => []);

const dismiss = (text: string) => useMessages.setState((all) => all.filter((it) => it.text !== text), true);

function show(message: Message) {
  dismiss(message.text);
  useMessages.setState((all) => [...all, message].filter((it, i) => it.isSummons || i > all.length - MAX_SHOWN), true);
}

export const toast = (text: string, isError = false) => show({ text, isError });

/** Says that something needs the user, until they answer or the returned function is called. */
export function summon(text: string, action: Message["action"]): () => void {
  show({ text, action, isSummons: true });
  return () => dismiss(text);
}

/** Reports a result with one thing to do about it, for a few seconds or until the returned function is called. */
export function offer(text: string, action: Message["action"]): () => void {
  show({ text, action });
  return () => dismiss(text);
}

export const toastError = (error: unknown) => toast(toApiError(error).message, true);

/** Lets work run on its own, and shows its failure. */
export const attempt = (work: unknown) => void Promise.resolve(work).catch(toastError);

export function Toasts() {
  const isPhone = useIsPhone();
  // On a phone, one that stays would cover what it is about. The inbox's count is on every screen there.
  const messages = useMessages().filter(({ isSummons }) => !(isPhone && isSummons));
  return (
    <Toast.Provider label={t("common.notification")} swipeDirection={directionOf() === "rtl" ? "left" : "right"}>
      {messages.map(({ text, isError, isSummons, action }) => (
        <Toast.Root
          key={text}
          duration={isSummons ? Infinity : isError ? 8000 : action ? 6000 : 2500}
          onOpenChange={() => dismiss(text)}
          className="floating flex items-start gap-2 py-2 pe-2 ps-3 phone:items-center phone:py-0 phone:pe-0 phone:*:mt-0"
        >
          {isSummons ? (
            <BellRing size={14} className="mt-1.25 text-attention" />
          ) : isError ? (
            <CircleAlert size={14} className="mt-1.25 text-danger" />
          ) : (
            <CircleCheck size={14} className="mt-1.25 text-terminal" />
          )}
          <div className="min-w-0 flex-1 py-0.5">
            <Toast.Description className="wrap-anywhere select-text">
              {isError ? <Worded text={text} /> : text}
            </Toast.Description>
            {action && (
              <Toast.Action asChild altText={action.label} onClick={() => attempt(action.run())}>
                <Button small look={isSummons ? "attention" : "plain"} className="mt-2 max-w-full">
                  <span dir="auto" className="truncate">
                    {action.label}
                  </span>
                </Button>
              </Toast.Action>
            )}
          </div>
          <IconButton small icon={X} label={t("common.dismiss")} onClick={() => dismiss(text)} />
        </Toast.Root>
      ))}
      <Toast.Viewport
        label={t("language.library.notifications", { keys: "{hotkey}" })}
        data-toasts
        className="fixed top-12 end-4 z-50 flex w-88 flex-col gap-2 outline-none"
      />
    </Toast.Provider>
  );
}
