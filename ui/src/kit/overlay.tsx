// Shows one dialog or floating menu at a time, from anywhere, and hands the keyboard back afterwards.

import { cloneElement, Fragment, isValidElement, type ReactNode, useState } from "react";
import { create } from "zustand";

const useOverlay = create<{ content?: ReactNode; key: number; opener?: Element | null }>(() => ({ key: 0 }));

export const isOverlayOpen = () => useOverlay.getState().content !== undefined;

export const useIsOverlayOpen = () => useOverlay((state) => state.content !== undefined);

export const onOverlayOpened = (heard: () => void) =>
  useOverlay.subscribe(({ key }, before) => key !== before.key && heard());

export const onOverlayChange = (heard: () => void) => useOverlay.subscribe(heard);

/** From an overlay's closing until it has handed the keyboard back. */
let isHandingBack = false;

/** What has the keyboard, or is about to get it back. Whatever takes it now should return it there. */
export const keyboardHolder = () =>
  isHandingBack && document.activeElement === document.body ? useOverlay.getState().opener : document.activeElement;

/** Replaces whatever is open. */
export function openOverlay(content: ReactNode) {
  useOverlay.setState(({ key, opener }) => ({
    content,
    key: key + 1,
    opener: isOverlayOpen() ? opener : keyboardHolder(),
  }));
}

export function closeOverlay() {
  isHandingBack ||= isOverlayOpen();
  useOverlay.setState({ content: undefined });
}

/** Goes on after slow work, unless the calling overlay has been closed or replaced meanwhile. */
export function useWhileOpen(goOn: () => void): () => void {
  const [mine] = useState(() => useOverlay.getState().key);
  return () => useOverlay.getState().key === mine && isOverlayOpen() && goOn();
}

/** Closes the calling overlay after slow work, but not another that has replaced it meanwhile. */
export const useCloseSelf = () => useWhileOpen(closeOverlay);

/** For Radix's `onCloseAutoFocus`. It leaves the keyboard alone if the chosen action has put it somewhere. */
export function restoreFocus(event: Event) {
  event.preventDefault();
  isHandingBack = false;
  const { opener } = useOverlay.getState();
  if (isOverlayOpen() || document.activeElement !== document.body) return;
  if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
}

export function Overlay() {
  const { content, key } = useOverlay();
  // React would skip the same element, which would keep an open dialog in the language that it was opened in.
  return <Fragment key={key}>{isValidElement(content) ? cloneElement(content) : content}</Fragment>;
}
