// Runs an action when its shortcut is pressed, before a terminal or an editor can see the key.

import type { Action } from "../kit/Menu";
import { isOverlayOpen } from "../kit/overlay";
import { matches, type Shortcut } from "../kit/shortcuts";
import { attempt } from "../kit/toasts";
import { addActions } from "../nodes/adding";
import { screenActions, screenAround } from "../nodes/terminal/screen/viewers";
import { appActions, selectionActions, viewActions } from "./actions";
import { openPalette, PALETTE_SHORTCUT } from "./Palette";

const CANVAS_PARTS = ".react-flow__node, .react-flow__nodesselection-rect, [data-group-frame], [data-selection-box]";

function onKeyDown(event: KeyboardEvent) {
  const isOnCanvas =
    event.target === document.body || (event.target instanceof Element && event.target.matches(CANVAS_PARTS));
  const hasModifier = event.metaKey || (event.ctrlKey && event.shiftKey);
  if (isOverlayOpen() || !(isOnCanvas || hasModifier)) return;

  const fires = (it?: Shortcut) => it && !it.native && (isOnCanvas || !it.onCanvas) && matches(event, it);
  const action = [
    { shortcut: PALETTE_SHORTCUT, alsoOn: [{ code: "KeyP", macShift: true }], run: openPalette },
    ...addActions(),
    // The terminal that has the keyboard need not be the selected node.
    ...screenActions(screenAround(document.activeElement)),
    ...selectionActions(),
    ...Object.values(viewActions()),
    ...appActions(),
  ].find(({ shortcut, alsoOn = [] }: Pick<Action, "shortcut" | "alsoOn">) => [shortcut, ...alsoOn].some(fires));
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  // A key that is held down must not start a shell for every repeat.
  if (!event.repeat || event.key.startsWith("Arrow")) attempt(action.run());
}

export function listenForShortcuts(): () => void {
  window.addEventListener("keydown", onKeyDown, true);
  return () => window.removeEventListener("keydown", onKeyDown, true);
}
