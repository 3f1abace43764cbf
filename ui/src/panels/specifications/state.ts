// Whether the Specifications panel is open, and its filter, which outlasts a closing.

import { create } from "zustand";
import { keyboardHolder } from "../../kit/overlay";
import { closeExplorer, useExplorer } from "../explorer/state";
import type { Filter } from "./filter";

export const PANEL_ID = "specifications";

export const usePanel = create<{ isOpen: boolean; filter: Filter; opener?: Element | null }>(() => ({
  isOpen: false,
  filter: { text: "" },
}));

export const changeFilter = (change: Partial<Filter>) =>
  usePanel.setState(({ filter }) => ({ filter: { ...filter, ...change } }));

export function openPanel() {
  closeExplorer();
  usePanel.setState({ isOpen: true, opener: keyboardHolder() });
}

/** Hands the keyboard back, unless it has already gone elsewhere. */
export function closePanel() {
  const { opener } = usePanel.getState();
  const hasKeyboard = document.getElementById(PANEL_ID)?.contains(document.activeElement);
  usePanel.setState({ isOpen: false, opener: undefined });
  if (hasKeyboard && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

// It shares its side of the window with the files.
useExplorer.subscribe(({ isOpen }, before) => isOpen && !before.isOpen && closePanel());
