// The messages that wait for the agent's turn to end.

import { ArrowUp, Clock, CornerDownRight, Paperclip, Pencil, X } from "lucide-react";
import { useMemo } from "react";
import { core, type Message, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { IconButton } from "../../../kit/Button";
import { useSettled } from "../../../kit/useSettled";
import { t } from "../../../locales";
import { draftOf } from "./drafts";
import { focusField } from "./field";
import { canSteerIn, edit, filesOf, queuedFor, sendNow } from "./sending";

/** Every message is queued for a moment, even to an idle agent. */
const GRACE_MS = 200;
const SHOWN_CHARS = 400;

export function Queue({ node, isWorking }: { node: NodeId; isWorking: boolean }) {
  const unsettled = useCore((state) => state.unsettled);
  const queued = useMemo(() => queuedFor(node, unsettled), [node, unsettled]);
  const lasting = useSettled(queued.map(({ id }) => id).join(), GRACE_MS).split(",");
  const shown = queued.filter(({ id }) => lasting.includes(id));
  if (shown.length === 0) return null;
  return (
    <ol aria-label={t("composer.queue.list")} className="max-h-32 min-h-8 overflow-y-auto border-b py-0.5">
      {shown.map((message) => (
        <Row key={message.id} message={message} isWorking={isWorking} />
      ))}
    </ol>
  );
}

function Row({ message, isWorking }: { message: Message; isWorking: boolean }) {
  const { id, to, origin, from_label, steer } = message;
  const text = message.text.slice(0, SHOWN_CHARS);
  const Icon = steer ? CornerDownRight : Clock;
  const act = (work: (message: Message) => Promise<unknown>) => () => {
    // The button is about to go, and would take the keyboard with it.
    focusField(to);
    work(message).catch(draftOf(to).fail);
  };
  // WebKitGTK lays its scrollbar over the end of a row, where it would take the clicks.
  return (
    <li className="flex items-center gap-1.5 py-0.5 ps-2.5 pe-4 text-sm">
      <Icon size={12} className="text-faint" />
      <span dir="auto" className="max-w-1/3 shrink-0 truncate text-faint">
        {origin === "human" ? t(steer ? "composer.queue.steering" : "composer.queue.queued") : from_label}
      </span>
      <span dir="auto" title={text} className="min-w-0 flex-1 truncate">
        {text}
      </span>
      {filesOf(message).length > 0 && (
        <Paperclip size={12} role="img" aria-label={t("composer.queue.hasFiles")} className="text-faint" />
      )}
      <span className="flex pointer-coarse:*:size-9">
        {isWorking && !steer && (
          <IconButton
            small
            icon={ArrowUp}
            label={t(canSteerIn(message) ? "composer.queue.steer" : "composer.queue.interrupt")}
            onClick={act(sendNow)}
          />
        )}
        {origin === "human" && <IconButton small icon={Pencil} label={t("composer.queue.edit")} onClick={act(edit)} />}
        <IconButton
          small
          icon={X}
          label={t("composer.queue.cancel")}
          onClick={act(() => core.call("messages_cancel", { id }))}
        />
      </span>
    </li>
  );
}
