// The floating controls that zoom the canvas.

import { useViewportStore } from "@xyflow/react";
import { Minus, Plus } from "lucide-react";
import { Button, IconButton, Tip } from "../kit/Button";
import type { Action } from "../kit/Menu";
import { t } from "../locales";
import { viewActions } from "./actions";

const control = ({ label, shortcut, icon, run }: Action) => ({ label, shortcut, icon, onClick: run });

export function ZoomControls() {
  const percent = useViewportStore(({ transform }) => Math.round(transform[2] * 100));
  const { zoomOut, zoomIn, actualSize, fit } = viewActions();
  return (
    <div role="toolbar" aria-label={t("palette.view")} className="floating absolute right-4 bottom-4 flex p-1">
      <IconButton {...control(zoomOut)} icon={Minus} />
      <Tip label={actualSize.label} shortcut={actualSize.shortcut}>
        <Button look="quiet" onClick={actualSize.run} className="w-12 text-sm tabular-nums">
          {t("canvas.zoom", { percent })}
        </Button>
      </Tip>
      <IconButton {...control(zoomIn)} icon={Plus} />
      <IconButton {...control(fit)} />
    </div>
  );
}
