// What can be done with one message.

import { Copy, GitFork, Undo2 } from "lucide-react";
import { type ChatMessage, core, type LeftOut, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { Button } from "../../../kit/Button";
import { copy } from "../../../kit/clipboard";
import { confirm, Dialog } from "../../../kit/Dialog";
import type { Action } from "../../../kit/Menu";
import { closeOverlay, openOverlay } from "../../../kit/overlay";
import { toast } from "../../../kit/toasts";
import { t } from "../../../locales";
import { describeLeftOut } from "../../../panels/changes/Caveats";
import { asTyped } from "../composer/commands";
import { draftOf } from "../composer/drafts";
import { inputOf, outcomeOf } from "./calls";
import { asSent, beginsATurn, textOf } from "./messages";
import type { Reading } from "./readings";

async function fork({ session: id, index }: ChatMessage) {
  await core.call("sessions_fork", { id, message: index });
  toast(t("conversation.fork.done"));
}

const rewind = (prompt: ChatMessage, node: NodeId) =>
  confirm({
    title: t("conversation.rewind.title"),
    description: t("conversation.rewind.description"),
    action: t("conversation.rewind.confirm"),
    async submit() {
      const { left_out } = await core.call("sessions_rewind", { id: prompt.session, message: prompt.index });
      const sent = asSent(prompt);
      if (sent) draftOf(node).restore({ ...sent, text: asTyped(sent.text) });
      if (left_out.length > 0) openOverlay(<NotRestored files={left_out} />);
      else toast(t("conversation.rewind.done"));
    },
  });

function NotRestored({ files }: { files: LeftOut[] }) {
  const title = t("conversation.rewind.leftOut");
  return (
    <Dialog title={title}>
      <div className="flex flex-col gap-3 p-4">
        <p aria-hidden className="text-lg font-semibold">
          {title}
        </p>
        {describeLeftOut(files).map((line) => (
          <p key={line} className="wrap-anywhere text-muted select-text">
            {line}
          </p>
        ))}
        <Button className="self-end" onClick={closeOverlay}>
          {t("changes.close")}
        </Button>
      </div>
    </Dialog>
  );
}

/** Its words, or if it has none, its calls with their output. */
export const copyOf = (message: ChatMessage) =>
  textOf(message) ||
  message.parts
    .flatMap((part) => (part.type === "tool_call" ? [inputOf(part), outcomeOf(part).output] : []))
    .concat(message.error?.message ?? [])
    .join("\n");

export function messageActions(message: ChatMessage, { node, isSubagent }: Reading): Action[] {
  const can = useCore.getState().chats.get(node)?.can;
  const text = copyOf(message);
  const actions = [
    !!text && { id: "copy-message", label: t("common.copy"), icon: Copy, run: () => copy(text) },
    can?.fork &&
      message.ending && {
        id: "fork-here",
        label: t("conversation.fork.action"),
        icon: GitFork,
        run: () => fork(message),
      },
    can?.rewind &&
      beginsATurn(message) &&
      !isSubagent && {
        id: "rewind",
        label: t("conversation.rewind.action"),
        icon: Undo2,
        run: () => rewind(message, node),
      },
  ];
  return actions.filter((action) => !!action);
}
