// Finds text in a terminal's screen and history.

import { SearchAddon } from "@xterm/addon-search";
import type { Terminal } from "@xterm/xterm";
import { token } from "../../../kit/theme";

/** Past this many, matches are still found but neither counted nor highlighted. */
export const MAX_MATCHES = 1000;

export interface Matches {
  /** From 0, or -1 for a match that is not among the counted ones. */
  index: number;
  count: number;
}

export function createSearch(terminal: Terminal, report: (matches: Matches) => void) {
  const addon = new SearchAddon({ highlightLimit: MAX_MATCHES });
  terminal.loadAddon(addon);
  addon.onDidChangeResults(({ resultIndex, resultCount }) => report({ index: resultIndex, count: resultCount }));

  return {
    /** Case matters only if the text has a capital. */
    find(text: string, direction: "up" | "down") {
      const [match, active] = [token("--color-match"), token("--color-accent")];
      const options = {
        caseSensitive: text !== text.toLowerCase(),
        decorations: {
          matchBackground: match,
          matchOverviewRuler: match,
          activeMatchBorder: active,
          activeMatchColorOverviewRuler: active,
        },
      };
      if (direction === "up") addon.findPrevious(text, options);
      else addon.findNext(text, options);
    },
    end: () => addon.clearDecorations(),
  };
}
