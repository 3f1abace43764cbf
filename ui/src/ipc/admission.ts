// How a served page comes by its key, and keeps that out of the address bar and the tab's history.

export interface Boot {
  url: string;
  /** Present if the server has put it in the page. */
  token?: string;
  /** What can be exchanged for the token, best first. */
  keys: string[];
}

const KEPT = "key";

function kept(): string | null {
  try {
    return sessionStorage.getItem(KEPT);
  } catch {
    return null;
  }
}

/** Lets this tab, and no other, be loaded again. A phone does that by itself to a tab in the background. */
export function keepKey(key: string) {
  try {
    sessionStorage.setItem(KEPT, key);
    history.replaceState(history.state, "", "/join");
  } catch {
    // With storage switched off, the address is all that a reload has.
  }
}

/** Takes the boot data out of the page, so that the token stays in memory only. */
export function takeBoot(): Boot | undefined {
  const element = document.getElementById("boot");
  if (!element) return undefined;
  element.remove();
  const { url, token, key } = JSON.parse(element.textContent) as { url: string; token?: string; key?: string };
  if (key) keepKey(key);
  // A new invitation differs from this page's address only in its fragment, so the browser would load nothing.
  window.addEventListener("hashchange", () => location.hash.startsWith("#patchbay_") && location.reload());
  return { url, token, keys: [location.hash.slice(1), kept()].flatMap((it) => it || []) };
}
