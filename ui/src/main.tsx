// Starts the UI: finds out what to show, and draws it once the fonts are there.

import "./kit/base.css";
import { Unplug } from "lucide-react";
import { Direction, Tooltip } from "radix-ui";
import type { ReactNode } from "react";
import { createRoot } from "react-dom/client";
import { desktop, hasCore, isDesktop, toApiError } from "./ipc";
import { startMirror, useCore } from "./ipc/store";
import { Boundary } from "./kit/Boundary";
import { Placeholder } from "./kit/notices";
import { Overlay } from "./kit/overlay";
import { followPageSize } from "./kit/phone";
import { applyTheme, token } from "./kit/theme";
import { Toasts } from "./kit/toasts";
import { t } from "./locales";
import { unmarked } from "./locales/bidi";
import { directionOf, useLanguage } from "./locales/current";
import { followAppearance } from "./panels/appearance";
import { joinSystem } from "./panels/system";
import { Welcome } from "./panels/Welcome";
import { Workbench } from "./panels/Workbench";

const Unavailable = ({ text }: { text?: string }) => (
  <Placeholder icon={Unplug} title={t("link.down")} text={text ?? t("link.noBoot")} />
);

async function firstScreen(): Promise<() => ReactNode> {
  const boot = isDesktop ? await desktop.boot() : undefined;
  if (boot?.settings) useCore.setState({ settings: boot.settings });
  const speak = followAppearance(boot?.languages);
  await speak(useCore.getState().settings);
  if (!hasCore) return () => <Unavailable />;
  if (boot?.open === false) return () => <Welcome boot={boot} />;
  joinSystem();
  startMirror(speak);
  return () => <Workbench />;
}

/** A change of language draws everything again in place, so that nothing typed or open is lost. */
function App({ screen }: { screen(): ReactNode }) {
  return (
    <Direction.Provider dir={directionOf(useLanguage())}>
      <Tooltip.Provider delayDuration={500} disableHoverableContent>
        <div className="flex h-full flex-col">
          <Boundary>
            {screen()}
            <Overlay />
          </Boundary>
        </div>
        <Toasts />
      </Tooltip.Provider>
    </Direction.Provider>
  );
}

followPageSize();
applyTheme(useCore.getState().settings);
useCore.subscribe(({ workspace }, before) => {
  if (workspace && workspace !== before.workspace)
    document.title = unmarked(t("app.title", { workspace: workspace.name }));
});

// The webview's own menu offers Back and Reload, which make no sense here. Text keeps its Copy and Paste.
window.addEventListener("contextmenu", (event) => {
  const isText = event.target instanceof Element && event.target.closest("input, .cm-content, .xterm, .select-text");
  if (isDesktop && !isText) event.preventDefault();
});

const [screen] = await Promise.all([
  firstScreen().catch((error) => () => <Unavailable text={toApiError(error).message} />),
  // A terminal measures each character once, so it must not meet a fallback font. The sample names the subsets.
  document.fonts.load(`13px ${token("--font-mono")}`, "a─⠋ăяλ").catch(() => {}),
]);

createRoot(document.getElementById("root")!).render(<App screen={screen} />);
