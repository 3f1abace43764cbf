// Runs an action when its shortcut is pressed, before a terminal or an editor can see the key.

import { canvasHasKeyboard } from "../canvas/keyboard";
import { useCore } from "../ipc/store";
import { bindingsOf, takerOf, useChoices } from "../kit/bindings";
import { isOverlayOpen } from "../kit/overlay";
import { pressed, sameChord } from "../kit/shortcuts";
import { attempt } from "../kit/toasts";
import { addActions } from "../nodes/adding";
import { screenActions, screenAround } from "../nodes/terminal/screen/viewers";
import { appActions, selectionActions, viewActions } from "./actions";
import { paletteAction } from "./Palette";
import { followChoices } from "./shortcuts/choices";

/** Tab moves the keyboard without selecting, and a key must not act on some other node. */
function focusedNode() {
  const id = document.activeElement?.closest<HTMLElement>(".react-flow__node")?.dataset.id;
  return id === undefined ? undefined : useCore.getState().nodes.get(id);
}

function onKeyDown(event: KeyboardEvent) {
  const isOnCanvas = canvasHasKeyboard(event.target);
  const hasModifier = event.metaKey || (event.ctrlKey && event.shiftKey);
  if (isOverlayOpen() || !(isOnCanvas || hasModifier)) return;

  const chord = pressed(event);
  const { choices } = useChoices.getState();
  const action = [
    paletteAction(),
    ...addActions(),
    // The terminal that has the keyboard need not be the selected node.
    ...screenActions(screenAround(document.activeElement)),
    ...selectionActions(focusedNode()),
    ...Object.values(viewActions()),
    ...appActions(),
  ].find((it) =>
    bindingsOf(it, choices).some(
      (binding) => sameChord(binding, chord) && !binding.isNative && (isOnCanvas || !binding.isCanvasOnly),
    ),
  );
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  // A key that is held down must not start a shell for every repeat.
  const mayRepeat = event.key.startsWith("Arrow") && !takerOf(chord, choices);
  if (!event.repeat || mayRepeat) attempt(action.run());
}

export function listenForShortcuts(): () => void {
  const stopFollowing = followChoices();
  window.addEventListener("keydown", onKeyDown, true);
  return () => {
    stopFollowing();
    window.removeEventListener("keydown", onKeyDown, true);
  };
}
