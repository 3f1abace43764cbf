// Where the human writes to an agent.

import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { useEffect, useRef } from "react";
import { core, type Node } from "../../ipc";
import { Button } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { ErrorText } from "../../kit/notices";
import { isMac } from "../../kit/shortcuts";
import { submitOnChord } from "../../kit/submitOnChord";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { KINDS } from "../../nodes/kinds";
import { typeFor } from "./MessageText";
import { compose, useMessages } from "./state";

const ROWS = { min: 3, max: 12 };

async function send(node: string, text: string) {
  await core.call("messages_send", { node, text });
  // Whatever was typed meanwhile stays.
  useMessages.setState(({ draft }) => ({
    draft: draft.startsWith(text) ? draft.slice(text.length) : draft,
    wasCut: false,
  }));
}

export function Composer({ agents }: { agents: Node[] }) {
  const { draft, recipient, wasCut, calls } = useMessages();
  // A draft for an agent that has gone must not go to another unasked.
  const to = agents.find(({ id }) => id === recipient) ?? (recipient && draft ? undefined : agents[0]);
  const { submit, error, clearError, isBusy } = useSubmit(send);
  const field = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    const area = field.current!;
    area.focus();
    area.setSelectionRange(area.value.length, area.value.length);
    area.scrollTo({ top: area.scrollHeight });
  }, [calls]);

  const recipients = () =>
    agents.map(({ id, label }) => ({ ...KINDS.agent, id, label, isChecked: id === to?.id, run: () => compose(id) }));
  const canSend = to !== undefined && draft.trim() !== "";
  return (
    <form
      className="flex shrink-0 flex-col gap-2 border-t bg-header p-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (canSend) submit(to.id, draft);
        field.current?.focus();
      }}
    >
      <textarea
        ref={field}
        aria-label={t("messages.composer.label")}
        placeholder={t("messages.composer.placeholder")}
        rows={Math.max(ROWS.min, draft.split("\n", ROWS.max).length)}
        value={draft}
        spellCheck={false}
        onChange={({ target: { value } }) => {
          useMessages.setState({ draft: value, recipient: to?.id ?? recipient, wasCut: wasCut && value !== "" });
          clearError();
        }}
        onKeyDown={submitOnChord}
        className={clsx("field h-auto max-h-[40vh] resize-none py-1.5 select-text", typeFor(draft))}
      />
      {wasCut && <p className="text-sm text-muted">{t("messages.quote.wasCut")}</p>}
      <ErrorText error={error} />
      <div className="flex justify-between gap-2">
        <Menu align="start" heading={t("messages.composer.recipient")} actions={recipients}>
          <Button data-recipient small className="min-w-0 shrink!">
            <span dir="auto" className="truncate">
              {to ? t("messages.composer.to", { label: to.label }) : t("messages.composer.recipient")}
            </span>
            <ChevronDown size={12} />
          </Button>
        </Menu>
        <Button small type="submit" look="primary" disabled={!canSend} aria-disabled={isBusy}>
          {t("messages.composer.send")}
          <kbd className="font-sans font-normal">{isMac ? "⌘↵" : "Ctrl+↵"}</kbd>
        </Button>
      </div>
    </form>
  );
}
