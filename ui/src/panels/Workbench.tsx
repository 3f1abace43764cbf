// An open workspace: the top bar, the canvas, and what floats above it.

import { ReactFlowProvider } from "@xyflow/react";
import { Cable, Unplug } from "lucide-react";
import { useEffect } from "react";
import { Canvas } from "../canvas/Canvas";
import { addNode } from "../canvas/edits";
import { Intake } from "../canvas/transfer/Intake";
import { useCore } from "../ipc/store";
import { Button } from "../kit/Button";
import { Placeholder } from "../kit/notices";
import { useIsPhone } from "../kit/phone";
import { attempt } from "../kit/toasts";
import { t } from "../locales";
import { ReachCard } from "../nodes/agent/reach/ReachCard";
import { KINDS } from "../nodes/kinds";
import { Phone } from "../phone/Phone";
import { ActivityPanel } from "./activity/ActivityPanel";
import { ExplorerPanel } from "./explorer/ExplorerPanel";
import { FirstAgent } from "./FirstAgent";
import { listenForShortcuts } from "./keyboard";
import { MessagesPanel } from "./messages/MessagesPanel";
import { MistakeNotice } from "./settings/MistakeNotice";
import { SpecificationsPanel } from "./specifications/SpecificationsPanel";
import { Toolbar } from "./Toolbar";
import { TopBar } from "./TopBar";
import { followWorktrees } from "./worktrees/store";
import { ZoomControls } from "./ZoomControls";

export function Workbench() {
  const workspace = useCore((state) => state.workspace);
  const outage = useCore((state) => state.outage);
  const isPhone = useIsPhone();
  const isLoaded = workspace !== undefined;
  useEffect(() => (isLoaded && !isPhone ? listenForShortcuts() : undefined), [isLoaded, isPhone]);
  useEffect(() => (isLoaded ? followWorktrees() : undefined), [isLoaded]);

  if (!workspace) return outage && <Placeholder icon={Unplug} title={t("link.down")} text={outage.message} />;
  if (isPhone) return <Phone workspace={workspace} />;
  return (
    <ReactFlowProvider>
      <TopBar workspace={workspace} />
      <MistakeNotice />
      <div className="flex min-h-0 flex-1">
        <ExplorerPanel />
        <SpecificationsPanel />
        <main className="relative min-w-0 flex-1">
          <Canvas viewport={workspace.viewport} />
          <Intake />
          <EmptyCanvas />
          <ReachCard />
          <div className="@container pointer-events-none absolute inset-x-4 bottom-4 flex flex-col items-center gap-2">
            <FirstAgent />
            {/* Beside a panel, the toolbar makes room for the zoom controls as it does in a narrow window. */}
            <div className="@max-[1110px]:[&_span]:hidden @max-[1260px]:[&_span:not(:lang(en))]:hidden">
              <Toolbar />
            </div>
          </div>
          <div className="@container absolute inset-x-0 bottom-0">
            <div className="@max-[720px]:hidden">
              <ZoomControls />
            </div>
          </div>
          {outage && (
            <div className="absolute inset-0 flex items-start justify-center bg-canvas/60 p-4">
              <p role="alert" className="floating flex items-center gap-2 px-3 py-2">
                <Unplug size={14} className="text-danger" />
                <strong className="font-semibold">{t("link.down")}</strong>
                <bdi className="text-muted">{outage.message}</bdi>
              </p>
            </div>
          )}
        </main>
        <ActivityPanel />
        <MessagesPanel />
      </div>
    </ReactFlowProvider>
  );
}

function EmptyCanvas() {
  if (useCore((state) => state.nodes.size > 0)) return null;
  return (
    <div className="pointer-events-none absolute inset-0 flex pb-16">
      <Placeholder icon={Cable} title={t("canvas.empty.title")} text={t("canvas.empty.text")}>
        <Button
          look="primary"
          icon={KINDS.terminal.icon}
          className="pointer-events-auto"
          onClick={() => attempt(addNode({ kind: "terminal" }))}
        >
          {t("canvas.empty.action")}
        </Button>
      </Placeholder>
    </div>
  );
}
