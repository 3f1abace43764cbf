// Whether the activity panel is open, the run that it shows, and its filter, which outlasts a closing.

import { History } from "lucide-react";
import { create } from "zustand";
import type { RunId, RunQuery } from "../../ipc";
import type { Action } from "../../kit/Menu";
import { keyboardHolder } from "../../kit/overlay";
import { t } from "../../locales";

export type RunFilter = Omit<RunQuery, "limit" | "before">;

export const PANEL_ID = "activity";

interface Activity {
  isOpen: boolean;
  filter: RunFilter;
  opened?: RunId;
  opener?: Element | null;
}

export const useActivity = create<Activity>(() => ({ isOpen: false, filter: {} }));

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
  useActivity.setState({ isOpen: false, opened: undefined, opener: undefined });
  if (hasKeyboard && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

/** Opens the panel at one run, whatever the filter shows. */
export const showRun = (opened: RunId) =>
  useActivity.setState(({ isOpen, opener }) => ({ isOpen: true, opened, opener: isOpen ? opener : keyboardHolder() }));

export const activityAction = (): Action => ({
  id: "activity",
  label: t("activity.toggle"),
  icon: History,
  shortcut: { code: "KeyL", macShift: true },
  run: () =>
    useActivity.getState().isOpen ? closeActivity() : useActivity.setState({ isOpen: true, opener: keyboardHolder() }),
});
