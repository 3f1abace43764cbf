// The agent's question, with its answers to choose from and room for any other.

import { useState } from "react";
import { core, type Inquiry } from "../../../ipc";
import { Button } from "../../../kit/Button";
import { ErrorText } from "../../../kit/notices";
import { useSubmit } from "../../../kit/useSubmit";
import { t } from "../../../locales";
import { handsBackKeyboard } from "./handBack";
import { Prose } from "./Prose";
import { useReading } from "./readings";

export const ASKING = "rounded-md border border-attention/60 bg-header p-3";

export function Question({ call, question }: { call: string; question: Inquiry }) {
  const { id } = useReading();
  const [text, setText] = useState("");
  const { submit, error, isBusy } = useSubmit((text: string) => core.call("sessions_answer", { id, call, text }));
  return (
    <form
      data-question
      ref={handsBackKeyboard}
      aria-label={t("conversation.question.name")}
      onSubmit={(event) => {
        event.preventDefault();
        submit(text);
      }}
      className={`flex flex-col gap-2 ${ASKING}`}
    >
      <Prose text={question.text} />
      {question.options.length > 0 && (
        <div className="flex flex-wrap gap-2">
          {question.options.map((option, at) => (
            <Button
              key={at}
              small
              aria-disabled={isBusy}
              onClick={() => submit(option)}
              className="h-auto! min-h-6 max-w-full py-0.5 text-start wrap-anywhere whitespace-normal! pointer-coarse:min-h-9"
            >
              {option}
            </Button>
          ))}
        </div>
      )}
      <div className="flex gap-2">
        <input
          value={text}
          aria-label={t("conversation.question.own")}
          placeholder={t("conversation.question.own")}
          onChange={({ target }) => setText(target.value)}
          className="field h-6 text-sm"
        />
        <Button small type="submit" disabled={!text.trim()} aria-disabled={isBusy}>
          {t("conversation.question.send")}
        </Button>
      </div>
      <ErrorText error={error} />
    </form>
  );
}
