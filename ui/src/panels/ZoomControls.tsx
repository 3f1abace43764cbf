// The floating controls that zoom the canvas.

import { useViewportStore } from "@xyflow/react";
import { Minus, Plus } from "lucide-react";
import { minimapAction } from "../canvas/arrange/actions";
import { Minimap, useIsMinimapShown } from "../canvas/arrange/Minimap";
import { Button, IconButton, Tip } from "../kit/Button";
import type { Action } from "../kit/Menu";
import { t } from "../locales";
import { viewActions } from "./actions";

const control = ({ label, icon, run, ...action }: Action) => ({ label, action, icon, onClick: run });

export function ZoomControls() {
  const hasMinimap = useIsMinimapShown();
  return (
    <>
      {hasMinimap && <Minimap />}
      <Buttons hasMinimap={hasMinimap} />
    </>
  );
}

function Buttons({ hasMinimap }: { hasMinimap: boolean }) {
  const percent = useViewportStore(({ transform }) => Math.max(1, Math.round(transform[2] * 100)));
  const { zoomOut, zoomIn, actualSize, fit } = viewActions();
  return (
    <div role="toolbar" aria-label={t("palette.view")} className="floating absolute end-4 bottom-4 flex p-1">
      <IconButton {...control(zoomOut)} icon={Minus} />
      <Tip label={actualSize.label} action={actualSize}>
        <Button look="quiet" onClick={actualSize.run} className="w-12 text-sm tabular-nums">
          {t("canvas.zoom", { percent })}
        </Button>
      </Tip>
      <IconButton {...control(zoomIn)} icon={Plus} />
      <IconButton {...control(fit)} />
      <IconButton {...control(minimapAction())} aria-pressed={hasMinimap} />
    </div>
  );
}
