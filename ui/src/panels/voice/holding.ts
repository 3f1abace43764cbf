// Ends a recording when the key or the button that began it comes up after a hold, and cancels on Esc.

import { canvasHasKeyboard } from "../../canvas/keyboard";
import { bindingsOf, useChoices } from "../../kit/bindings";
import { isOverlayOpen, onOverlayOpened } from "../../kit/overlay";
import { pressed, sameChord } from "../../kit/shortcuts";
import { voiceCommands } from "./actions";
import { cancel, dismissNotice, finish, isKept, listeningNode, useDictations } from "./dictation";

/** A shorter press is a click, and the recording goes on until the next. */
const HOLD_MS = 400;

function finishAny() {
  const node = listeningNode();
  if (node !== undefined) finish(node);
}

function swallow(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** `options` are for listeners that last until `release`. Losing the focus counts, since no release would be seen. */
function hold(down: Event) {
  const held = new AbortController();
  function release(up: Event) {
    held.abort();
    if (up.timeStamp - down.timeStamp >= HOLD_MS) finishAny();
  }
  window.addEventListener("blur", release, { signal: held.signal });
  return { release, options: { capture: true, signal: held.signal } };
}

export function holdPointer(down: PointerEvent) {
  const { release, options } = hold(down);
  window.addEventListener("pointerup", release, options);
  window.addEventListener("pointercancel", release, options);
}

function holdKey(down: KeyboardEvent) {
  const { release, options } = hold(down);
  // If its modifiers come up first, the key would go on to type.
  window.addEventListener("keydown", (event) => event.repeat && event.code === down.code && swallow(event), options);
  // macOS reports no key's release while Cmd is down.
  window.addEventListener("keyup", (up) => (up.code === down.code || up.key === "Meta") && release(up), options);
}

/** The node that `target` is part of, if it has a dictation. */
function dictatingAround(target: EventTarget | null) {
  const around =
    target instanceof Element ? target.closest<HTMLElement>("[data-dictation], [data-chat], [data-id]") : null;
  const node = around?.dataset.dictation ?? around?.dataset.chat ?? around?.dataset.id;
  return node !== undefined && useDictations.get(node) ? node : undefined;
}

/** The action itself is run with the app's other shortcuts. */
function onKeyDown(event: KeyboardEvent) {
  if (event.repeat || event.isComposing || isOverlayOpen()) return;
  if (event.key === "Escape") {
    // An Esc in another node is meant for that one, unless the microphone is open.
    const node = listeningNode() ?? dictatingAround(event.target);
    // Nor does one that answers the agent throw away what was said.
    const isInPanel = event.target instanceof Element && event.target.closest("[data-dictation]");
    if (node === undefined || (isKept(node) && !isInPanel)) return;
    // It must not reach the agent, which would stop its turn.
    swallow(event);
    return cancel(node);
  }
  const bindings = bindingsOf(voiceCommands().dictate, useChoices.getState().choices);
  const binding = bindings.find((it) => sameChord(it, pressed(event)));
  if (binding && (!binding.isCanvasOnly || canvasHasKeyboard(event.target))) holdKey(event);
}

window.addEventListener("keydown", onKeyDown, true);
// A notice must not cover what is typed in place of speaking.
window.addEventListener("input", ({ target }) => {
  const node = dictatingAround(target);
  if (node !== undefined) dismissNotice(node);
});
// The microphone is never open where its meter cannot be seen.
onOverlayOpened(finishAny);
document.addEventListener("visibilitychange", () => document.hidden && finishAny());
