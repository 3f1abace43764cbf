// The slim bar above the canvas: workspace, branch and the way to the palette.

import { ChevronsUpDown, GitBranch, Search, Settings } from "lucide-react";
import logo from "../../../icons/icon.svg";
import { isDesktop, type Workspace } from "../ipc";
import { Button, IconButton, Tip } from "../kit/Button";
import { ActionKeys } from "../kit/Keys";
import { t } from "../locales";
import { openWorkspaceAction } from "./actions";
import { ActivityButton } from "./activity/ActivityButton";
import { ExplorerButton } from "./explorer/ExplorerPanel";
import { InboxButton } from "./inbox/InboxButton";
import { MessagesButton } from "./messages/MessagesPanel";
import { paletteAction } from "./Palette";
import { settingsAction } from "./settings/open";
import { SpecificationsButton } from "./specifications/SpecificationsPanel";

export function TopBar({ workspace: { name, path, branch } }: { workspace: Workspace }) {
  const [switching, palette, settings] = [openWorkspaceAction(), paletteAction(), settingsAction()];
  const title = (
    <h1 dir="auto" title={isDesktop ? undefined : path} className="max-w-80 truncate text-base font-semibold text-ink">
      {name}
    </h1>
  );
  return (
    <header className="flex h-10 shrink-0 items-center gap-1 border-b bg-surface px-2">
      <img src={logo} alt="" className="ms-1 size-5" />
      <span className="ms-1 flex gap-0.5">
        <ExplorerButton />
        <SpecificationsButton />
      </span>
      {isDesktop ? (
        <Tip label={switching.label} action={switching}>
          <Button small look="quiet" onClick={switching.run} className="min-w-0 shrink!">
            {title}
            <ChevronsUpDown size={12} />
          </Button>
        </Tip>
      ) : (
        <div className="min-w-0 px-2">{title}</div>
      )}
      {branch && (
        <span title={t("workspace.branch")} className="flex min-w-0 items-center gap-1 px-1 text-sm text-muted">
          <GitBranch size={12} />
          <span dir="auto" className="truncate">
            {branch}
          </span>
        </span>
      )}
      <InboxButton />
      <MessagesButton />
      <ActivityButton />
      <Button small look="quiet" icon={Search} onClick={palette.run} className="h-7 gap-2 pe-1">
        {t("palette.hint")}
        <span className="max-md:hidden">
          <ActionKeys action={palette} />
        </span>
      </Button>
      <IconButton
        icon={Settings}
        label={t("settings.title")}
        action={settings}
        aria-haspopup="dialog"
        onClick={settings.run}
      />
    </header>
  );
}
