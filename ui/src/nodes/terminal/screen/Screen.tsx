// Hosts a terminal viewer in a node.

import "./terminal.css";
import { CircleAlert } from "lucide-react";
import { createContext, type MouseEvent, use, useCallback, useEffect, useRef, useState } from "react";
import { useStore } from "zustand";
import type { ApiError, NodeId } from "../../../ipc";
import { Button } from "../../../kit/Button";
import { Placeholder } from "../../../kit/notices";
import { isMac } from "../../../kit/shortcuts";
import { t } from "../../../locales";
import { useFocusRequest } from "../../focus";
import { FindBar } from "./FindBar";
import { Gutter } from "./Gutter";
import { type Handling, openViewer, type Viewer } from "./viewer";
import { useViewers } from "./viewers";

export const OtherHandling = createContext<Handling | undefined>(undefined);

interface ScreenProps {
  node: NodeId;
  /** Only a shell has commands to mark. */
  hasGutter?: boolean;
}

export function Screen(props: ScreenProps) {
  const [refusal, setRefusal] = useState<ApiError>();
  if (!refusal) return <Attached {...props} onRefused={setRefusal} />;
  return (
    <Placeholder icon={CircleAlert} text={refusal.message}>
      <Button onClick={() => setRefusal(undefined)}>{t("common.retry")}</Button>
    </Placeholder>
  );
}

function Attached({ node, hasGutter, onRefused }: ScreenProps & { onRefused(error: ApiError): void }) {
  const host = useRef<HTMLDivElement>(null);
  const handling = use(OtherHandling);
  const viewer = useViewers((viewers) => viewers.get(node));
  const focus = useCallback(() => useViewers.get(node)?.focus(), [node]);

  useEffect(() => {
    const opened = openViewer(node, host.current!, onRefused, handling);
    useViewers.set(node, opened);
    return () => {
      useViewers.set(node, undefined);
      opened.close();
    };
  }, [node, onRefused, handling]);
  useFocusRequest(node, focus);

  function onClick(event: MouseEvent) {
    focus();
    // This click opens a link. The canvas would take it as a change to the selection.
    if (event.ctrlKey || event.metaKey) event.stopPropagation();
  }

  return (
    <div data-screen={node} dir="ltr" className="relative min-h-0 flex-1">
      <div className="absolute inset-0" onClick={onClick}>
        <div
          ref={host}
          className={`absolute top-2 right-0 bottom-1 isolate overflow-clip ${hasGutter ? "left-6" : "left-3"} phone:left-1.5`}
        />
      </div>
      {viewer && hasGutter && !handling && <Gutter node={node} viewer={viewer} />}
      {viewer && <Overlays viewer={viewer} />}
    </div>
  );
}

function Overlays({ viewer }: { viewer: Viewer }) {
  const request = useStore(viewer.state, (state) => state.findRequest);
  const link = useStore(viewer.state, (state) => state.link);
  const isDropTarget = useStore(viewer.state, (state) => state.isDropTarget);
  return (
    <>
      {request && <FindBar viewer={viewer} request={request} />}
      {link && (
        <p
          data-link
          className="pointer-events-none absolute right-1 bottom-1 flex max-w-[calc(100%-8px)] gap-2 rounded-md border bg-raised px-2 py-0.5 text-sm"
        >
          <span dir="auto" className="truncate">
            {link}
          </span>
          <span className="shrink-0 text-faint">{t(isMac ? "terminal.link.mac" : "terminal.link.other")}</span>
        </p>
      )}
      {isDropTarget && (
        <div className="pointer-events-none absolute inset-1 grid place-items-center rounded-md border border-accent bg-accent/10">
          <p className="floating px-3 py-1">{t("terminal.drop.hint")}</p>
        </div>
      )}
    </>
  );
}
