// What the viewers share: a pane that scrolls, a line of facts, and reading that follows the disk.

import clsx from "clsx";
import { type ComponentProps, type ReactNode, useCallback, useEffect, useRef } from "react";
import { core, type NodeId } from "../../../ipc";
import { watchDocument } from "../../../ipc/store";
import { useQuery } from "../../../kit/useQuery";
import { useFocusRequest } from "../../focus";
import type { OnDisk } from "../formats";

export const Blank = () => <div className="flex-1" />;

/** It can hold the keyboard, which is what gives it the wheel and the arrow keys. */
export function Pane({ node, label, className, ...rest }: ComponentProps<"div"> & { node: NodeId; label: string }) {
  const pane = useRef<HTMLDivElement>(null);
  useFocusRequest(
    node,
    useCallback(() => pane.current?.focus({ preventScroll: true }), []),
  );
  return (
    <div
      ref={pane}
      data-pane
      role="group"
      aria-label={label}
      tabIndex={0}
      className={clsx("relative min-h-0 flex-1 overflow-auto rounded-b-lg focus-visible:outline-1", className)}
      {...rest}
    />
  );
}

/** `children` are controls. */
export function Footer({ facts, children }: { facts: (string | undefined)[]; children?: ReactNode }) {
  return (
    <div
      data-facts
      className={clsx(
        "flex shrink-0 items-center text-xs text-faint",
        children ? "h-7 border-t bg-header ps-1" : "h-5",
      )}
    >
      {children}
      <span className="ms-auto truncate px-3 tabular-nums">{facts.filter(Boolean).join(" · ")}</span>
    </div>
  );
}

/** A query that is made again whenever the node's document changes. */
export function useFollowing<T>(node: NodeId, load: () => Promise<T>) {
  const query = useQuery(load);
  const { reload } = query;
  useEffect(() => watchDocument(node, reload), [node, reload]);
  return query;
}

export function useBase64({ id, path }: OnDisk) {
  return useFollowing(
    id,
    useCallback(async () => (await core.call("files_read", { path })).base64, [path]),
  );
}
