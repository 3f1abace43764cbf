// One message: a prompt, a command of the human's, or an answer with its calls.

import clsx from "clsx";
import { Activity, Bot, Brain, Clock, CornerDownRight, Ellipsis, FileDiff, FoldVertical } from "lucide-react";
import { useEffect } from "react";
import type { ChatMessage, ChatPart, ChatSender } from "../../../ipc";
import { Boundary } from "../../../kit/Boundary";
import { memo } from "../../../kit/memo";
import { Menu } from "../../../kit/Menu";
import { openOverlay } from "../../../kit/overlay";
import { baseName } from "../../../kit/paths";
import { t } from "../../../locales";
import { formatList } from "../../../locales/format";
import { ChangesDialog } from "../../../panels/changes/ChangesDialog";
import { MessageText } from "../../../panels/messages/MessageText";
import { useAbility } from "../drivers";
import { copyOf, messageActions } from "./actions";
import { Attachments } from "./Attachments";
import { CallCard } from "./CallCard";
import { Ending } from "./Ending";
import { Fold } from "./Fold";
import { filesOf, isHumansCommand, textOf } from "./messages";
import { Prose } from "./Prose";
import { useFold, useMessage, useReading } from "./readings";

/** The height of one that has not been drawn yet. */
export const GUESSED_HEIGHT = 72;
/** So many on either side of one in view are loaded too. */
const AHEAD = 20;

export const COLUMN = "mx-auto w-full max-w-200 ps-7 pe-6 phone:ps-3 phone:pe-11";

export const Message = memo(function Message({ index, isLast }: { index: number; isLast: boolean }) {
  const reading = useReading();
  const message = useMessage(index);
  const isMissing = !message;
  useEffect(() => reading.transcript.want(index - AHEAD, index + AHEAD), [reading, index, isMissing]);
  const canFork = useAbility(reading.node, "fork");
  if (!message) return <div aria-busy style={{ height: GUESSED_HEIGHT }} />;

  const isUser = message.role === "user";
  if (message.parts.length === 0 && !message.error && (message.ending ?? "continued") === "continued") return null;
  return (
    <div
      data-message={index}
      data-role={message.role}
      role="group"
      aria-label={t(`conversation.${isUser ? "prompt" : "answer"}`)}
      // While it scrolls, the list would take no clicks, and it scrolls for as long as an answer streams in.
      className={clsx(
        COLUMN,
        "group/message pointer-events-auto relative flex flex-col gap-1.5",
        isUser ? "py-2" : "py-0.75",
        index === 0 && "mt-1",
      )}
    >
      <Boundary>
        {isUser && !isHumansCommand(message) ? <Prompt message={message} /> : <Parts message={message} />}
        <Ending message={message} isLast={isLast} />
      </Boundary>
      {message.ending && (canFork || copyOf(message)) && (
        <Menu actions={() => messageActions(message, reading)}>
          <button
            type="button"
            aria-label={t("conversation.actions")}
            className={clsx(
              "absolute start-0.5 flex size-6 items-center justify-center rounded-md text-transparent group-hover/message:text-muted hover:bg-hover focus-visible:text-ink aria-expanded:bg-hover aria-expanded:text-ink pointer-coarse:text-faint phone:start-auto phone:end-0 phone:top-1",
              isUser ? "top-3.5" : "top-1",
            )}
          >
            <Ellipsis size={14} />
          </button>
        </Menu>
      )}
    </div>
  );
});

function Prompt({ message }: { message: ChatMessage }) {
  const [text, files] = [textOf(message), filesOf(message)];
  const fold = useFold(String(message.index));
  return (
    <div className="flex flex-col gap-1.5 rounded-md bg-hover px-3 py-2 leading-5">
      <Sender sender={message.sender} />
      {text && <MessageText text={text} fold={fold} />}
      {files.length > 0 && <Attachments files={files} />}
    </div>
  );
}

const SENDER_ICONS = { human: CornerDownRight, schedule: Clock, monitor: Activity, agent: Bot, parent: Bot };

/** The human's own prompt needs no name, unless it steered. */
function Sender({ sender }: { sender?: ChatSender }) {
  const { isSubagent } = useReading();
  const origin = sender?.origin ?? (isSubagent ? "parent" : "human");
  if (origin === "human" && !sender?.steered) return null;
  const Icon = SENDER_ICONS[origin];
  const who = t(`conversation.sender.${origin}`, { label: sender?.label ?? "" });
  return (
    <p data-sender className="flex items-center gap-1.5 text-xs font-medium text-muted">
      <Icon size={12} className={clsx(origin === "schedule" ? "text-schedule" : Icon === Bot && "text-agent")} />
      <span dir="auto" className="truncate">
        {sender?.steered ? t("conversation.sender.steered", { who }) : who}
      </span>
    </p>
  );
}

function Parts({ message: { index, role, parts, ending } }: { message: ChatMessage }) {
  return parts.map((part, at) => {
    const [name, isGrowing] = [`${index} ${at}`, !ending && at === parts.length - 1];
    switch (part.type) {
      case "text":
        return (
          part.text.trim() && (
            <div key={at} className="py-1">
              <Prose text={part.text} isGrowing={isGrowing} />
            </div>
          )
        );
      case "reasoning":
        return <Reasoning key={at} name={name} text={part.text} isGrowing={isGrowing} />;
      case "tool_call":
        return <CallCard key={at} call={part} isHumans={role === "user"} />;
      case "file":
        return <Attachments key={at} files={[part]} />;
      case "patch":
        return <Patch key={at} {...part} />;
      case "compaction":
        return <Compaction key={at} name={name} summary={part.summary} />;
    }
  });
}

const ASIDE = "mb-1 border-s-2 ps-3 text-muted";

function Reasoning({ name, text, isGrowing }: { name: string; text: string; isGrowing: boolean }) {
  const fold = useFold(name);
  const lines = (isGrowing ? text.slice(-400) : text.slice(0, 400)).trim().split("\n");
  return (
    <div data-reasoning className="flex flex-col items-start">
      <Fold {...fold} className="max-w-full">
        <Brain size={13} className={isGrowing ? "text-agent" : "text-faint"} />
        <span className="shrink-0 font-medium">{t(`conversation.${isGrowing ? "thinking" : "reasoning"}`)}</span>
        {!fold.isOpen && (
          <span dir="auto" className="truncate text-faint">
            {lines.at(isGrowing ? -1 : 0)?.replaceAll("**", "")}
          </span>
        )}
      </Fold>
      {fold.isOpen && (
        <div className={clsx(ASIDE, "self-stretch")}>
          <Prose text={text} isGrowing={isGrowing} />
        </div>
      )}
    </div>
  );
}

function Compaction({ name, summary }: { name: string; summary: string }) {
  const fold = useFold(name);
  return (
    <div data-compaction>
      <div className="flex items-center gap-2 before:flex-1 before:border-t before:border-line after:flex-1 after:border-t after:border-line">
        <Fold {...fold}>
          <FoldVertical size={13} className="text-faint" />
          <span className="truncate">{t("conversation.compaction")}</span>
        </Fold>
      </div>
      {fold.isOpen && (
        <div className={ASIDE}>
          <Prose text={summary} />
        </div>
      )}
    </div>
  );
}

function Patch({ turn, file_count: count, sample }: Extract<ChatPart, { type: "patch" }>) {
  const { node } = useReading();
  const names = formatList(sample.map(baseName));
  if (count === 0) return null;
  return (
    <button
      type="button"
      data-patch
      onClick={() => openOverlay(<ChangesDialog agent={node} turn={turn} />)}
      className="flex h-7 items-center gap-2 rounded-md border bg-header px-2.5 text-start text-sm hover:bg-hover pointer-coarse:h-9"
    >
      <FileDiff size={13} className="text-file" />
      <span className="shrink-0 font-medium">{t("conversation.patch.changed", { count })}</span>
      <span dir="auto" className="flex-1 truncate text-muted">
        {count > sample.length ? t("changes.turns.more", { names }) : names}
      </span>
      <span className="text-accent">{t("conversation.patch.review")}</span>
    </button>
  );
}
