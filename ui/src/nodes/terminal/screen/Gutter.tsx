// A mark beside each command. Its glyph gives the result, and a box around the glyph says that it was a run, not typed.

import clsx from "clsx";
import { Check, Copy, Ellipsis, X } from "lucide-react";
import { useStore } from "zustand";
import type { NodeId } from "../../../ipc";
import { Tip } from "../../../kit/Button";
import { Menu } from "../../../kit/Menu";
import { t } from "../../../locales";
import { commandQuoteActions } from "../../../panels/messages/quoting";
import type { ShownCommand } from "./commands";
import type { Viewer } from "./viewer";

interface GutterProps {
  node: NodeId;
  viewer: Viewer;
}

export function Gutter({ node, viewer }: GutterProps) {
  const commands = useStore(viewer.state, (state) => state.commands);
  const height = useStore(viewer.state, (state) => state.rowHeight);
  return (
    <div className="pointer-events-none absolute inset-x-0 top-2 bottom-1 overflow-clip">
      {commands.map((command) => (
        <div
          key={command.id}
          style={{ top: command.row * height, height }}
          className={clsx("absolute inset-x-0", command.isCurrent && "bg-accent/15")}
        >
          <Mark node={node} command={command} viewer={viewer} />
        </div>
      ))}
    </div>
  );
}

function Mark({ node, command: { id, code, author, isCurrent }, viewer }: GutterProps & { command: ShownCommand }) {
  const Icon = code === undefined ? Ellipsis : code === 0 ? Check : X;
  const who = { author: author || t("terminal.marks.you") };
  const label = code === undefined ? t("terminal.marks.unfinished", who) : t("terminal.marks.exited", { ...who, code });
  const copyOutput = {
    id: "copy-output",
    label: t("terminal.marks.copyThis"),
    icon: Copy,
    run() {
      viewer.commands.copyOutput(id);
      viewer.focus();
    },
  };
  return (
    <Menu align="start" heading={label} actions={() => [copyOutput, ...commandQuoteActions(node, id)]}>
      <Tip label={label} side="left">
        <button
          type="button"
          tabIndex={-1}
          data-mark
          aria-label={label}
          aria-current={isCurrent}
          className="group pointer-events-auto flex h-full w-6 items-center justify-center outline-none"
        >
          <span
            className={clsx(
              "flex size-3.5 items-center justify-center rounded-sm group-hover:bg-hover",
              author && "border border-agent",
              code ? "text-danger" : author ? "text-agent" : "text-faint",
            )}
          >
            <Icon size={10} strokeWidth={3} />
          </span>
        </button>
      </Tip>
    </Menu>
  );
}
