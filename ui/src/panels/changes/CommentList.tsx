// Every comment that waits to be sent, including those whose lines have changed since.

import { MessageSquare, Trash2 } from "lucide-react";
import type { NodeId } from "../../ipc";
import { IconButton } from "../../kit/Button";
import { Exact } from "../../kit/Exact";
import { Placeholder } from "../../kit/notices";
import { t } from "../../locales";
import { describePlace, keyOf, setComment, useComments } from "./comments";

export function CommentList({ agent }: { agent: NodeId }) {
  const comments = useComments(agent);
  if (comments.length === 0) {
    const [title, text] = [t("changes.comments.empty.title"), t("changes.comments.empty.text")];
    return <Placeholder icon={MessageSquare} title={title} text={text} />;
  }
  return (
    <ul className="min-h-0 flex-1 overflow-y-auto">
      {comments.map((comment) => (
        <li key={keyOf(comment)} className="flex items-start gap-2 border-b py-3 pe-2 ps-4">
          <div className="flex min-w-0 flex-1 flex-col gap-1 wrap-anywhere select-text">
            <p className="text-sm font-medium">{describePlace(comment)}</p>
            <p className="border-s-2 border-line-strong ps-2 text-sm text-muted">
              <Exact text={comment.line.text.trim()} />
            </p>
            <p dir="auto" className="whitespace-pre-wrap">
              {comment.text}
            </p>
          </div>
          <IconButton
            icon={Trash2}
            label={t("changes.comments.remove")}
            onClick={() => setComment(agent, comment, "")}
          />
        </li>
      ))}
    </ul>
  );
}
