// Applies the chosen theme to the page, following the system's when asked to.

import type { Theme } from "../ipc";

const prefersLight = matchMedia("(prefers-color-scheme: light)");
const listeners = new Set<() => void>();
let chosen: Theme = "system";

export function applyTheme(theme: Theme) {
  chosen = theme;
  document.documentElement.dataset.theme = theme === "system" ? (prefersLight.matches ? "light" : "dark") : theme;
  for (const listener of listeners) listener();
}

prefersLight.addEventListener("change", () => applyTheme(chosen));

/** For what cannot use CSS variables. Returns what stops the calls. */
export function onThemeChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
