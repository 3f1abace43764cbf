// Whether the files panel is open, and what it shows, which outlasts a closing.

import { PanelLeft, TextSearch } from "lucide-react";
import { create } from "zustand";
import type { TextQuery } from "../../ipc/generated";
import type { Action } from "../../kit/Menu";
import { keyboardHolder } from "../../kit/overlay";
import { t } from "../../locales";

export const PANEL_ID = "explorer";

interface Explorer {
  isOpen: boolean;
  search: TextQuery;
  /** The part that takes the keyboard as soon as it is there. */
  wantsFocus?: "list" | "field";
  opener?: Element | null;
}

export const useExplorer = create<Explorer>(() => ({ isOpen: false, search: { query: "" } }));

export const changeSearch = (change: Partial<TextQuery>) =>
  useExplorer.setState(({ search }) => ({ search: { ...search, ...change } }));

const hasKeyboard = () => document.getElementById(PANEL_ID)?.contains(document.activeElement);

function openExplorer(wantsFocus: Explorer["wantsFocus"]) {
  useExplorer.setState({ isOpen: true, wantsFocus, ...(!hasKeyboard() && { opener: keyboardHolder() }) });
}

/** Hands the keyboard back, unless it has already gone elsewhere. */
export function closeExplorer() {
  const opener = hasKeyboard() && useExplorer.getState().opener;
  useExplorer.setState({ isOpen: false, opener: undefined, wantsFocus: undefined });
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

export const explorerAction = (): Action => ({
  id: "explorer",
  label: t("navigation.files.toggle"),
  icon: PanelLeft,
  shortcut: { code: "KeyE", macShift: true },
  run: () => (useExplorer.getState().isOpen ? closeExplorer() : openExplorer("list")),
});

export const explorerActions = (): Action[] => [
  explorerAction(),
  {
    id: "search-files",
    label: t("navigation.search.open"),
    icon: TextSearch,
    shortcut: { code: "KeyR", macShift: true },
    run: () => openExplorer("field"),
  },
];
