// A panel beside the canvas: its frame, its header, and Esc.

import clsx from "clsx";
import { X } from "lucide-react";
import type { KeyboardEvent, ReactNode, Ref } from "react";
import { IconButton } from "./Button";
import type { Action } from "./Menu";

interface SidePanelProps {
  id: string;
  ref?: Ref<HTMLElement>;
  title: string;
  /** Its width, and the border that faces the canvas. */
  className: string;
  /** What the header has between the title and the close button. */
  tools: ReactNode;
  /** A line sets the header off from the content. */
  hasRule?: boolean;
  /** What opens and closes it, whose shortcut the close button shows. */
  toggle: Action;
  closeLabel: string;
  onClose(): void;
  /** For a panel that has something else to leave before Esc closes it. */
  onEscape?(): void;
  children: ReactNode;
}

export function SidePanel(props: SidePanelProps) {
  const {
    id,
    ref,
    title,
    className,
    tools,
    hasRule,
    toggle,
    closeLabel,
    onClose,
    onEscape = onClose,
    children,
  } = props;

  function onKeyDown({ key, target, currentTarget, nativeEvent }: KeyboardEvent) {
    // A menu's keys bubble here through its portal.
    if (key === "Escape" && !nativeEvent.isComposing && currentTarget.contains(target as Node)) onEscape();
  }

  return (
    <aside
      id={id}
      ref={ref}
      tabIndex={-1}
      aria-label={title}
      onKeyDown={onKeyDown}
      className={clsx("nokey flex shrink-0 flex-col bg-surface outline-none", className)}
    >
      <div className={clsx("flex h-10 shrink-0 items-center gap-1 pe-2 ps-3", hasRule && "border-b")}>
        <h2 className="me-auto font-semibold">{title}</h2>
        {tools}
        <IconButton small icon={X} label={closeLabel} action={toggle} onClick={onClose} />
      </div>
      {children}
    </aside>
  );
}
