// Opens the plugin manager, or one of its pages alone.

import { Blocks } from "lucide-react";
import type { ReactNode } from "react";
import type { Plugin } from "../../ipc";
import { Dialog } from "../../kit/Dialog";
import type { Action } from "../../kit/Menu";
import { openOverlay, useCloseSelf } from "../../kit/overlay";
import { t } from "../../locales";
import type { Consent } from "./consent";
import { Manager } from "./Manager";
import { Review } from "./Review";
import { SettingsPage } from "./settings/SettingsPage";

type Named = Pick<Plugin, "path" | "name">;

export const openPluginManager = () => openOverlay(<Manager />);

export const pluginsAction = (): Action => ({
  id: "plugins",
  label: t("plugins.open"),
  icon: Blocks,
  run: openPluginManager,
});

function Alone({ title, page }: { title: string; page(close: () => void): ReactNode }) {
  const close = useCloseSelf();
  return (
    <Dialog large hasOwnExit title={title}>
      {page(close)}
    </Dialog>
  );
}

export const openPluginSettings = (plugin: Named) =>
  openOverlay(
    <Alone
      title={t("plugins.settings.title", { name: plugin.name })}
      page={(close) => <SettingsPage plugin={plugin} close={close} />}
    />,
  );

/** Without a `consent`, the source is only shown. */
export const openPluginReview = (plugin: Named, consent?: Consent) =>
  openOverlay(
    <Alone
      title={t("plugins.source.title", { name: plugin.name })}
      page={(close) => <Review plugin={plugin} consent={consent} close={close} />}
    />,
  );
