// Short messages in a corner, for results and failures that have no place of their own.

import { CircleAlert, CircleCheck, X } from "lucide-react";
import { Toast } from "radix-ui";
import { create } from "zustand";
import { toApiError } from "../ipc";
import { t } from "../locales";
import { IconButton } from "./Button";

interface Message {
  text: string;
  isError: boolean;
}

const MAX_SHOWN = 4;
const useMessages = create<Message[]>(() => []);

const dismiss = (text: string) => useMessages.setState((all) => all.filter((it) => it.text !== text), true);

export function toast(text: string, isError = false) {
  dismiss(text);
  useMessages.setState((all) => [...all, { text, isError }].slice(-MAX_SHOWN), true);
}

export const toastError = (error: unknown) => toast(toApiError(error).message, true);

/** Lets work run on its own, and shows its failure. */
export const attempt = (work: unknown) => void Promise.resolve(work).catch(toastError);

export function Toasts() {
  return (
    <Toast.Provider label={t("common.notification")}>
      {useMessages().map(({ text, isError }) => (
        <Toast.Root
          key={text}
          duration={isError ? 8000 : 2500}
          onOpenChange={() => dismiss(text)}
          className="floating flex items-start gap-2 py-2 pr-2 pl-3"
        >
          {isError ? (
            <CircleAlert size={14} className="mt-1.25 text-danger" />
          ) : (
            <CircleCheck size={14} className="mt-1.25 text-terminal" />
          )}
          <Toast.Description className="min-w-0 flex-1 py-0.5 wrap-anywhere select-text">{text}</Toast.Description>
          <IconButton small icon={X} label={t("common.dismiss")} onClick={() => dismiss(text)} />
        </Toast.Root>
      ))}
      <Toast.Viewport className="fixed top-12 right-4 z-50 flex w-88 flex-col gap-2 outline-none" />
    </Toast.Provider>
  );
}
