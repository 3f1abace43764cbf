// Applies the chosen theme to the page, following the system's when asked to.

import type { Settings } from "../ipc";

type Choice = Pick<Settings, "theme" | "dark_theme">;

const prefersLight = matchMedia("(prefers-color-scheme: light)");
const listeners = new Set<() => void>();
let chosen: Choice;

export function applyTheme(choice: Choice) {
  chosen = choice;
  const theme = choice.theme !== "system" ? choice.theme : prefersLight.matches ? "light" : choice.dark_theme;
  if (document.documentElement.dataset.theme === theme) return;
  document.documentElement.dataset.theme = theme;
  for (const listener of listeners) listener();
}

prefersLight.addEventListener("change", () => applyTheme(chosen));

/** For what cannot use CSS variables. Returns what stops the calls. */
export function onThemeChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
