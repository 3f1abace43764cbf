// Lets Ctrl+Enter submit a form from a text area, where Enter alone is a new line.

import type { KeyboardEvent } from "react";

export function submitOnChord(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
