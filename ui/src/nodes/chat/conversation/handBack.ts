// Gives the keyboard to the composer when what has it is answered and goes.

import { useIsPhone } from "../../../kit/phone";

/** A ref callback. On a phone it does nothing, since the on-screen keyboard would cover the answer. */
export function handsBackKeyboard(element: HTMLElement | null) {
  return () => {
    if (!element?.contains(document.activeElement) || useIsPhone.getState()) return;
    const field = element.closest("[data-chat]")?.querySelector<HTMLElement>("[data-composer-of]");
    // React hears no focus while it is changing the page.
    queueMicrotask(() => field?.focus({ preventScroll: true }));
  };
}
