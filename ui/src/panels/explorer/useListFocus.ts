// Gives the keyboard to the panel's list, which may still be loading when it is asked for.

import { useEffect } from "react";
import { PANEL_ID, useExplorer } from "./state";

export function useListFocus(isReady: boolean) {
  const isWanted = useExplorer((state) => state.wantsFocus === "list");
  useEffect(() => {
    if (!isWanted || !isReady) return;
    const panel = document.getElementById(PANEL_ID)!;
    // The user may have gone elsewhere meanwhile.
    if (panel.contains(document.activeElement)) panel.querySelector<HTMLElement>("[role=tree]")?.focus();
    useExplorer.setState({ wantsFocus: undefined });
  }, [isWanted, isReady]);
}
