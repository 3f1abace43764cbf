// Shows one dialog or floating menu at a time, from anywhere, and hands the keyboard back afterwards.

import { Fragment, type ReactNode, useState } from "react";
import { create } from "zustand";

const useOverlay = create<{ content?: ReactNode; key: number; opener?: Element | null }>(() => ({ key: 0 }));

export const isOverlayOpen = () => useOverlay.getState().content !== undefined;

export const useIsOverlayOpen = () => useOverlay((state) => state.content !== undefined);

/** Replaces whatever is open. */
export function openOverlay(content: ReactNode) {
  useOverlay.setState(({ key, opener }) => ({
    content,
    key: key + 1,
    opener: isOverlayOpen() ? opener : document.activeElement,
  }));
}

export const closeOverlay = () => useOverlay.setState({ content: undefined });

/** Closes the calling overlay after slow work, but not another that has replaced it meanwhile. */
export function useCloseSelf(): () => void {
  const [mine] = useState(() => useOverlay.getState().key);
  return () => useOverlay.getState().key === mine && closeOverlay();
}

/** Also for Radix's `onCloseAutoFocus`. It leaves the keyboard alone if the chosen action has put it somewhere. */
export function restoreFocus(event?: Event) {
  event?.preventDefault();
  const { opener } = useOverlay.getState();
  if (isOverlayOpen() || document.activeElement !== document.body) return;
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

export function Overlay() {
  const { content, key } = useOverlay();
  return <Fragment key={key}>{content}</Fragment>;
}
