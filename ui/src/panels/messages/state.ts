// Whether the Messages panel is open, its filter, and the human's draft, which outlasts a closing.

import { MessagesSquare } from "lucide-react";
import { create } from "zustand";
import { isDesktop, type NodeId } from "../../ipc";
import type { Action } from "../../kit/Menu";
import { keyboardHolder } from "../../kit/overlay";
import { isMac } from "../../kit/shortcuts";
import { t } from "../../locales";
import { closeActivity, useActivity } from "../activity/state";

export const PANEL_ID = "messages";

interface Messages {
  isOpen: boolean;
  /** Only messages to or from this agent are listed. */
  filter?: NodeId;
  recipient?: NodeId;
  draft: string;
  /** Whether a quotation in the draft has lost its middle. */
  wasCut: boolean;
  /** Goes up each time that the composer is to take the keyboard. */
  calls: number;
  opener?: Element | null;
}

export const useMessages = create<Messages>(() => ({ isOpen: false, draft: "", wasCut: false, calls: 0 }));

function open(change: Partial<Messages> = {}) {
  const holder = keyboardHolder();
  const isInPanel = holder?.closest(`#${PANEL_ID}`);
  useMessages.setState(({ calls, opener }) => ({
    ...change,
    isOpen: true,
    calls: calls + 1,
    opener: isInPanel ? opener : holder,
  }));
  if (useActivity.getState().isOpen) closeActivity();
}

export function closeMessages() {
  const { opener } = useMessages.getState();
  if (document.activeElement?.closest(`#${PANEL_ID}`) && opener instanceof HTMLElement)
    opener.focus({ preventScroll: true });
  useMessages.setState({ isOpen: false, opener: undefined });
}

// The two share one side of the window.
useActivity.subscribe(({ isOpen }, before) => isOpen && !before.isOpen && useMessages.setState({ isOpen: false }));

/** A draft keeps its recipient, whatever is listed. */
export const filterBy = (filter?: NodeId) =>
  useMessages.setState(({ draft, recipient }) => ({ filter, recipient: draft ? recipient : (filter ?? recipient) }));

export function showMessagesOf(agent: NodeId) {
  filterBy(agent);
  open();
}

/** Opens the composer, with a list in which the message will show. */
export const compose = (recipient: NodeId, change: Partial<Messages> = {}) =>
  open({ ...change, recipient, filter: useMessages.getState().filter && recipient });

export const messagesAction = (): Action => ({
  id: "messages",
  label: t("messages.toggle"),
  icon: MessagesSquare,
  // With Q, macOS and some browsers quit.
  shortcut: { code: isDesktop && !isMac ? "KeyQ" : "Digit4" },
  run: () => (useMessages.getState().isOpen ? closeMessages() : open()),
});
