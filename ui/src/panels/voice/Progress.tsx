// What a dictation is doing, or why it failed and what can be done about that.

import clsx from "clsx";
import { Settings2, X } from "lucide-react";
import { type MouseEvent, type RefObject, useEffect, useRef } from "react";
import type { NodeId } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { ErrorText } from "../../kit/notices";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { cancel, type Dictation, MAX_SECONDS, useDictations } from "./dictation";
import { openVoiceSettings } from "./SettingsDialog";

const WARNING_SECONDS = 20;
const METER_DECIBELS = 50;

interface Props {
  node: NodeId;
  opener: RefObject<HTMLElement | null>;
}

/** A click leaves the keyboard in the input that the text is for. */
const keepKeyboard = (event: MouseEvent) => event.preventDefault();

export function Progress({ node, opener }: Props) {
  const dictation = useDictations((all) => all.get(node));
  if (!dictation || dictation.phase === "waiting") return null;
  if (dictation.phase === "failed") return <Failure node={node} opener={opener} {...dictation} />;
  return (
    <div className="flex min-h-8 items-center gap-2 ps-3 pe-1" onMouseDown={keepKeyboard}>
      <span role="status" className="whitespace-nowrap">
        {t(`voice.${dictation.phase}`)}
      </span>
      {dictation.phase === "recording" && <Meter {...dictation} />}
      <IconButton small icon={X} label={t("voice.cancel")} onClick={() => cancel(node)} />
    </div>
  );
}

function Meter({ seconds, peak }: { seconds: number; peak: number }) {
  const level = Math.round(100 * Math.max(0, Math.min(1, 1 + (20 * Math.log10(peak)) / METER_DECIBELS)));
  const whole = Math.floor(seconds);
  const isEnding = MAX_SECONDS - whole <= WARNING_SECONDS;
  return (
    <>
      <div
        role="meter"
        aria-label={t("voice.level")}
        aria-valuenow={level}
        className="h-1.5 w-24 overflow-clip rounded-full bg-line-strong"
      >
        <div
          style={{ width: `${level}%` }}
          className="h-full rounded-full bg-terminal transition-[width] duration-150 motion-reduce:transition-none"
        />
      </div>
      <span role="timer" className={clsx("whitespace-nowrap tabular-nums", isEnding ? "text-danger" : "text-muted")}>
        {isEnding
          ? t("voice.secondsLeft", { count: MAX_SECONDS - whole })
          : `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`}
      </span>
    </>
  );
}

function Failure({ node, opener, problem, text, retry, isProviders }: Props & Dictation & { phase: "failed" }) {
  const buttons = useRef<HTMLDivElement>(null);
  // Tab would not lead here from the button. Anywhere else the user may be typing, and keeps the keyboard.
  useEffect(() => {
    const button = opener.current;
    if (!button || document.activeElement !== button) return;
    buttons.current?.querySelector("button")?.focus();
    return () => void (document.activeElement === document.body && button.focus({ preventScroll: true }));
  }, [opener]);
  return (
    <div className="flex flex-col gap-2 p-3">
      <ErrorText error={{ code: "internal", message: problem }} />
      {text && (
        <blockquote className="line-clamp-4 border-s-2 ps-2 wrap-anywhere text-muted select-text">{text}</blockquote>
      )}
      <div ref={buttons} className="flex flex-wrap justify-end gap-2" onMouseDown={keepKeyboard}>
        {retry && (
          <Button small look="primary" onClick={retry}>
            {t("voice.retry")}
          </Button>
        )}
        {text && (
          <Button small onClick={() => copy(text)}>
            {t("voice.copy")}
          </Button>
        )}
        {isProviders && (
          <Button small icon={Settings2} onClick={() => attempt(openVoiceSettings())}>
            {t("voice.settings.open")}
          </Button>
        )}
        <Button small onClick={() => cancel(node)}>
          {t(retry ? "voice.discard" : "common.dismiss")}
        </Button>
      </div>
    </div>
  );
}
