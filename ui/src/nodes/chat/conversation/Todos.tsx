// The agent's to-do list: a line with the item in hand, which unfolds to all of them.

import clsx from "clsx";
import { Circle, CircleCheck, CircleDot, ListTodo } from "lucide-react";
import type { Todo } from "../../../ipc";
import { t } from "../../../locales";
import { Fold } from "./Fold";
import { useFold } from "./readings";

const LOOKS = {
  pending: { icon: Circle, tint: "text-faint" },
  in_progress: { icon: CircleDot, tint: "text-agent" },
  done: { icon: CircleCheck, tint: "text-terminal" },
};

export function Todos({ todos }: { todos: Todo[] }) {
  const fold = useFold("todos");
  if (todos.length === 0) return null;
  const open = todos.filter(({ status }) => status !== "done");
  const inHand = open.find(({ status }) => status === "in_progress") ?? open[0];
  return (
    <div data-todos className="flex shrink-0 flex-col border-t">
      <Fold {...fold} className="px-3">
        <ListTodo size={13} className="text-faint" />
        <span className="shrink-0 font-medium tabular-nums">
          {t("conversation.todos.progress", { done: todos.length - open.length, total: todos.length })}
        </span>
        <span dir="auto" className="flex-1 truncate">
          {!fold.isOpen && inHand?.text}
        </span>
      </Fold>
      {fold.isOpen && (
        <ol
          tabIndex={0}
          aria-label={t("conversation.todos.name")}
          className="max-h-32 overflow-y-auto px-3 pb-1.5 text-sm"
        >
          {todos.map(({ text, status }, at) => {
            const { icon: Icon, tint } = LOOKS[status];
            return (
              <li
                key={at}
                className={clsx(
                  "flex gap-2 py-0.5 wrap-anywhere select-text",
                  status === "done" && "text-faint line-through",
                )}
              >
                <Icon
                  size={13}
                  role="img"
                  aria-label={t(`conversation.todos.${status}`)}
                  className={clsx("mt-0.5", tint)}
                />
                {text}
              </li>
            );
          })}
        </ol>
      )}
    </div>
  );
}
