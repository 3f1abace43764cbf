// The keys that a plugin's menu answers to: its items' own, and Alt for their alternates.

import { useEffect, useEffectEvent, useState } from "react";
import type { NodeId, PluginItem } from "../../ipc";
import { pressed, sameChord } from "../../kit/shortcuts";
import { usePresence } from "../presence";
import { isClickable } from "./effects";
import { chordFor } from "./menu";

export function useIsAltHeld(isWanted: boolean): boolean {
  const [isHeld, setHeld] = useState(false);
  useEffect(() => {
    if (!isWanted) return;
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    // On Linux, Alt's own events tell the state from before them.
    const onKey = ({ key, type, altKey }: KeyboardEvent) => setHeld(key === "Alt" ? type === "keydown" : altKey);
    window.addEventListener("keydown", onKey, options);
    window.addEventListener("keyup", onKey, options);
    window.addEventListener("pointermove", ({ altKey }) => setHeld(altKey), options);
    window.addEventListener("blur", () => setHeld(false), { signal: listening.signal });
    return () => {
      listening.abort();
      setHeld(false);
    };
  }, [isWanted]);
  return isHeld;
}

/** While the node has the keyboard. The app's own shortcuts come first. */
export function useItemKeys(node: NodeId, items: PluginItem[], choose: (item: PluginItem) => void) {
  const isHere = usePresence((presence) => presence.node === node);
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const isElsewhere = event.target instanceof Element && event.target.closest("input, [role=dialog], [role=menu]");
    if (event.defaultPrevented || isElsewhere) return;
    const item = items.find((it) => {
      const chord = isClickable(it) && chordFor(it);
      return chord && sameChord(chord, pressed(event));
    });
    if (!item) return;
    event.preventDefault();
    event.stopPropagation();
    if (!event.repeat) choose(item);
  });
  useEffect(() => {
    if (!isHere) return;
    const listener = (event: KeyboardEvent) => onKeyDown(event);
    document.addEventListener("keydown", listener, true);
    return () => document.removeEventListener("keydown", listener, true);
  }, [isHere]);
}
