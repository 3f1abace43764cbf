// A message's text, as text. A long one shows its start until the rest is asked for.

import clsx from "clsx";
import { useState } from "react";
import { t } from "../../locales";

const START = /^(?:[^\n]*\n){0,5}[^\n]*/;
const MAX_CHARS = 480;

/** Quoted code and output need their columns. */
export const typeFor = (text: string) =>
  text.includes("```") && "font-mono text-sm font-[370] [font-variant-ligatures:none]";

/** With `fold`, the caller remembers whether the rest was asked for. */
export function MessageText({ text, fold }: { text: string; fold?: { isOpen: boolean; toggle(): void } }) {
  const [wasAsked, setAsked] = useState(false);
  const isWhole = fold?.isOpen ?? wasAsked;
  const whole = text.trimEnd();
  const shown = isWhole ? whole : START.exec(whole.slice(0, MAX_CHARS))![0];
  return (
    <p data-text dir="auto" className={clsx("wrap-anywhere whitespace-pre-wrap select-text", typeFor(text))}>
      {shown}
      {shown !== whole && (
        <>
          {"… "}
          <button
            type="button"
            data-fold
            onClick={fold?.toggle ?? (() => setAsked(true))}
            className="rounded-sm text-sm text-accent select-none hover:underline"
          >
            {t("messages.all")}
          </button>
        </>
      )}
    </p>
  );
}
