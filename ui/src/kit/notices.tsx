// Ways to say what is wrong, or empty, and what to do next.

import clsx from "clsx";
import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { ApiError } from "../ipc";
import { t } from "../locales";
import { Button } from "./Button";
import { Worded } from "./Worded";

export type Tone = "neutral" | "active" | "attention" | "danger";

export const TONE_TEXT: Record<Tone, string> = {
  neutral: "text-faint",
  active: "text-agent",
  attention: "text-attention",
  danger: "text-danger",
};

export function ErrorText({ error }: { error?: ApiError | { message: string } | null }) {
  if (!error) return null;
  return (
    <p role="alert" className="flex gap-2 text-sm wrap-anywhere text-danger select-text">
      <CircleAlert size={14} className="mt-0.5" />
      <span className="min-w-0">
        <Worded text={error.message} />
      </span>
    </p>
  );
}

interface NoticeProps {
  icon: LucideIcon;
  text: string;
  /** Buttons. */
  children?: ReactNode;
}

/** A strip along a node's lower edge. */
export function Banner({ icon: Icon, tone = "neutral", text, children }: NoticeProps & { tone?: Tone }) {
  return (
    <div role="status" className="flex min-h-8 shrink-0 items-center gap-2 border-t bg-header py-1 pe-1 ps-3 text-sm">
      <Icon size={13} className={TONE_TEXT[tone]} />
      <p title={text} className={clsx("line-clamp-3 flex-1 wrap-anywhere", tone === "neutral" && "text-muted")}>
        <Worded text={text} />
      </p>
      {children}
    </div>
  );
}

/** Fills the place of content that is not there. */
export function Placeholder({ icon: Icon, title, text, children }: NoticeProps & { title?: string }) {
  return (
    <div className="flex min-h-0 flex-1 flex-col items-center justify-center-safe gap-2 overflow-auto p-4 text-center">
      <Icon size={20} className="text-faint" />
      {title && <h2 className="text-lg font-semibold">{title}</h2>}
      <p className="max-w-96 wrap-anywhere text-muted select-text">
        <Worded text={text} />
      </p>
      {children && <div className="mt-2 flex gap-2">{children}</div>}
    </div>
  );
}

/** Fills the place of content that could not be loaded. */
export function Failed({ icon = CircleAlert, error, retry }: { icon?: LucideIcon; error: ApiError; retry(): unknown }) {
  return (
    <Placeholder icon={icon} text={error.message}>
      <Button onClick={retry}>{t("common.retry")}</Button>
    </Placeholder>
  );
}
