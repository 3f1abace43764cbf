// The look of a tab, in the manager and in a plugin's settings.

export const TAB =
  "-mb-px h-8 border-b-2 border-transparent font-medium text-muted hover:text-ink aria-selected:border-accent aria-selected:text-ink";
