// Whether the activity panel is open, and its filter, which outlasts a closing.

import { History } from "lucide-react";
import { create } from "zustand";
import type { RunQuery } from "../../ipc";
import type { Action } from "../../kit/Menu";
import { keyboardHolder } from "../../kit/overlay";
import { t } from "../../locales";

export type RunFilter = Omit<RunQuery, "limit" | "before">;

export const PANEL_ID = "activity";

export const useActivity = create<{ isOpen: boolean; filter: RunFilter; opener?: Element | null }>(() => ({
  isOpen: false,
  filter: {},
}));

export const changeFilter = (change: RunFilter) =>
  useActivity.setState(({ filter }) => ({ filter: { ...filter, ...change } }));

export const clearFilter = () => useActivity.setState({ filter: {} });

export const isNarrowed = ({ actor, terminal, outcome, verdict, search }: RunFilter) =>
  Boolean(actor || terminal || outcome || verdict || search);

export const focusPanel = () => document.getElementById(PANEL_ID)?.focus();

/** Hands the keyboard back, unless it has already gone elsewhere. */
export function closeActivity() {
  const { opener } = useActivity.getState();
  const hasKeyboard = document.getElementById(PANEL_ID)?.contains(document.activeElement);
  useActivity.setState({ isOpen: false, opener: undefined });
  if (hasKeyboard && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

export const activityAction = (): Action => ({
  id: "activity",
  label: t("activity.toggle"),
  icon: History,
  shortcut: { code: "KeyL", macShift: true },
  run: () =>
    useActivity.getState().isOpen ? closeActivity() : useActivity.setState({ isOpen: true, opener: keyboardHolder() }),
});
