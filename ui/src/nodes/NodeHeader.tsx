// A node's header: icon, editable title, status in words, and a few actions.

import clsx from "clsx";
import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { focusModeAction } from "../canvas/arrange/focusMode";
import { apply } from "../canvas/edits";
import { useView } from "../canvas/view";
import type { Node } from "../ipc";
import { Button, IconButton, Tip } from "../kit/Button";
import { Menu } from "../kit/Menu";
import { type Tone, TONE_TEXT } from "../kit/notices";
import { attempt } from "../kit/toasts";
import { t } from "../locales";
import { BranchBadge } from "../panels/worktrees/BranchBadge";
import { nodeActions } from "./actions";
import { focusFrame } from "./focus";
import { KindIcon } from "./kinds";

export interface Status {
  text: string;
  tone: Tone;
}

/** Something that lasts, such as being confined. Where there is little room, only its icon shows. */
export interface Trait {
  icon: LucideIcon;
  text: string;
  hint: string;
}

export interface HeaderProps {
  node: Node;
  /** A directory or a path. */
  detail?: string;
  traits?: Trait[];
  status?: Status;
  controls?: ReactNode;
}

export function NodeHeader({ node, detail, traits, status, controls }: HeaderProps) {
  return (
    <header className="group @container flex h-8 shrink-0 items-center gap-2 border-b bg-header pe-1 ps-3">
      <KindIcon kind={node.kind} />
      <Title node={node} />
      <BranchBadge node={node} />
      {traits?.map(({ icon: Icon, text, hint }) => (
        <span
          key={text}
          data-trait={text}
          title={hint}
          className="flex h-5 shrink-0 items-center gap-1 rounded-sm bg-hover px-1 text-xs text-muted"
        >
          <Icon size={12} />
          <span className="@max-lg:sr-only">{text}</span>
        </span>
      ))}
      <span dir="auto" title={detail} className="min-w-0 flex-1 truncate text-sm text-faint">
        {detail}
      </span>
      {status && (
        <span
          dir="auto"
          data-status
          title={status.text}
          className={clsx("max-w-1/2 truncate text-sm", TONE_TEXT[status.tone])}
        >
          {status.text}
        </span>
      )}
      <div className="nokey flex items-center">
        {controls}
        <Menu actions={() => nodeActions(node)}>
          <IconButton small icon={Ellipsis} label={t("node.more")} />
        </Menu>
        <LeaveFocusMode node={node} />
      </div>
    </header>
  );
}

function LeaveFocusMode({ node }: { node: Node }) {
  if (!useView((view) => view.filled?.id === node.id)) return null;
  const { label, icon, run, ...action } = focusModeAction(node);
  return (
    <Tip label={label} action={action}>
      <Button small icon={icon} className="ms-1" onClick={run}>
        {label}
      </Button>
    </Tip>
  );
}

const startEditing = (input: HTMLInputElement | null) => {
  input?.focus({ preventScroll: true });
  input?.select();
};

function Title({ node: { id, label } }: { node: Node }) {
  const isRenaming = useView((view) => view.renaming === id);
  if (!isRenaming) {
    return (
      <h2
        dir="auto"
        title={t("node.renameHint")}
        onDoubleClick={() => useView.setState({ renaming: id })}
        className="max-w-1/2 shrink-0 truncate font-medium @max-sm:group-has-data-trait:max-w-1/4"
      >
        {label}
      </h2>
    );
  }
  return (
    <input
      ref={startEditing}
      aria-label={t("node.title")}
      defaultValue={label}
      spellCheck={false}
      className="nodrag field -ms-1.25 h-6! w-48! px-1! font-medium"
      onKeyDown={({ key, currentTarget, nativeEvent }) => {
        if (nativeEvent.isComposing) return;
        if (key === "Escape") currentTarget.value = label;
        if (key === "Escape" || key === "Enter") focusFrame(id);
      }}
      onBlur={({ currentTarget }) => {
        const typed = currentTarget.value.trim();
        useView.setState({ renaming: undefined });
        if (typed !== "" && typed !== label) attempt(apply({ op: "update_node", id, label: typed }));
      }}
    />
  );
}
