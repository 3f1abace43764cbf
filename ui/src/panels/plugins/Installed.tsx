// The manager's list of plugins: the user's own, then those of this workspace.

import clsx from "clsx";
import { Blocks, Code, Import, PanelTop, Plus, SlidersHorizontal, Trash2 } from "lucide-react";
import { useState } from "react";
import { core, type HostFolder, type Plugin } from "../../ipc";
import { Button, IconButton } from "../../kit/Button";
import { InlineConfirm } from "../../kit/InlineConfirm";
import { ErrorText, Placeholder, TONE_TEXT } from "../../kit/notices";
import { closeOverlay } from "../../kit/overlay";
import { Switch } from "../../kit/Switch";
import { attempt } from "../../kit/toasts";
import { useSubmit } from "../../kit/useSubmit";
import { Worded } from "../../kit/Worded";
import { t } from "../../locales";
import { addMonitor } from "../../nodes/monitor/add";
import { toneOf } from "../../nodes/monitor/condition";
import { ItemText } from "../../nodes/monitor/ItemText";
import { type Consent, consentFor, enable } from "./consent";
import type { Show, Tab } from "./Manager";
import { Awaited } from "./Page";
import { useReading } from "./readings";
import { Review } from "./Review";
import { SettingsPage } from "./settings/SettingsPage";
import { listPlugins, useFreshPlugins } from "./store";
import { factsOf, haltText, needsTrust } from "./words";

export function Installed({ imports, show, goTo }: { imports: HostFolder[]; show: Show; goTo(tab: Tab): void }) {
  const { plugins, error } = useFreshPlugins();
  if (error || !plugins) return <Awaited error={error} retry={listPlugins} />;
  const found = imports.reduce((sum, folder) => sum + folder.plugins.length, 0);
  const hosts = [...new Set(imports.map(({ host }) => t(`plugins.hosts.${host}`)))];
  const others = plugins.filter((it) => !it.is_users);
  const list = (some: Plugin[]) => (
    <ul className="empty:hidden">
      {some.map((plugin) => (
        <Row key={plugin.path} plugin={plugin} show={show} />
      ))}
    </ul>
  );
  return (
    <>
      {found > 0 && (
        <div className="flex shrink-0 items-center gap-2 border-b bg-hover py-2 ps-4 pe-3 text-sm">
          <Import size={14} className="text-muted" />
          <p className="flex-1">{t("plugins.import.offer", { count: found, hosts })}</p>
          <Button small onClick={() => goTo("install")}>
            {t("plugins.import.see")}
          </Button>
        </div>
      )}
      {list(plugins.filter((it) => it.is_users))}
      {others.length > 0 && (
        <h3 className="border-b px-4 pt-4 pb-1.5 text-sm font-medium text-muted">{t("plugins.workspace")}</h3>
      )}
      {list(others)}
      {plugins.length === 0 && (
        <Placeholder icon={Blocks} title={t("plugins.empty.title")} text={t("plugins.empty.text")}>
          <Button look="primary" onClick={() => goTo("samples")}>
            {t("plugins.empty.action")}
          </Button>
        </Placeholder>
      )}
    </>
  );
}

function Row({ plugin, show }: { plugin: Plugin; show: Show }) {
  const { path, name, state, problem, about, is_users: isUsers, in_tray: isInTray } = plugin;
  const [isRemoving, setRemoving] = useState(false);
  const { submit, error } = useSubmit((work: () => Promise<unknown>) => work());
  const isWanted = isUsers || plugin.nodes.length > 0;
  const reading = useReading(isWanted && state === "enabled" ? path : undefined);
  const [title] = reading?.output?.titles ?? [];
  const isOn = state !== "disabled" && !needsTrust(state);

  const set = (change: { enabled?: boolean; in_tray?: boolean }) =>
    submit(() => core.call("plugins_set", { path, ...change }));
  const consent = consentFor(plugin);
  const review = (asked?: Consent) => show((close) => <Review plugin={plugin} consent={asked} close={close} />);
  const showSource = () => review(consent);
  const facts = [...factsOf(plugin), about.version, about.author].filter(Boolean).join(" · ");

  return (
    <li data-plugin={name} className="flex flex-col gap-1 border-b py-2 ps-4 pe-3">
      <div className="flex items-center gap-3">
        <Switch
          hidesLabel
          label={t("plugins.row.enable", { name })}
          isOn={isOn}
          onChange={(enabled) =>
            !enabled ? set({ enabled }) : consent ? showSource() : submit(() => enable(path, review))
          }
        />
        <div className="min-w-0 flex-1">
          <p className="flex items-baseline gap-2">
            <span dir="auto" title={path} className="truncate font-medium">
              {name}
            </span>
            <span
              data-status
              className={clsx(
                "shrink-0 text-sm",
                reading?.failure ? "text-danger" : TONE_TEXT[isWanted ? toneOf(state) : "neutral"],
              )}
            >
              {reading?.failure ? t("monitors.failed") : haltText(state)}
            </span>
          </p>
          <p dir="auto" title={about.description} className="truncate text-sm text-faint">
            {[facts, about.description].filter(Boolean).join(" — ")}
          </p>
        </div>
        <p data-title className="flex max-w-48 items-center gap-1.5 tabular-nums">
          {title && <ItemText item={title} isLine />}
        </p>
        <div className="grid shrink-0 grid-cols-[repeat(5,1.5rem)] gap-0.5">
          <span className="flex">
            {plugin.has_settings && (
              <IconButton
                small
                icon={SlidersHorizontal}
                label={t("plugins.row.settings")}
                onClick={() => show((close) => <SettingsPage {...{ plugin, close }} />)}
              />
            )}
          </span>
          <IconButton
            small
            icon={Plus}
            label={t("plugins.row.add")}
            onClick={() => (closeOverlay(), attempt(addMonitor(plugin)))}
          />
          <span className="flex rounded-md has-aria-pressed:bg-match has-aria-pressed:*:text-accent">
            <IconButton
              small
              icon={PanelTop}
              label={t("plugins.row.tray")}
              aria-pressed={isInTray}
              onClick={() => set({ in_tray: !isInTray })}
            />
          </span>
          <IconButton small icon={Code} label={t("plugins.row.source")} onClick={showSource} />
          {isUsers && (
            <IconButton small icon={Trash2} label={t("plugins.row.remove")} onClick={() => setRemoving(true)} />
          )}
        </div>
      </div>
      <div className="flex flex-col gap-1 ps-11 empty:hidden">
        {(problem ?? reading?.failure) && (
          <p className="line-clamp-3 text-sm wrap-anywhere text-muted select-text">
            <Worded text={problem ?? reading?.failure?.message ?? ""} />
          </p>
        )}
        <ErrorText error={error} />
        {isRemoving && (
          <InlineConfirm
            text={t("plugins.row.removal", { name })}
            action={t("plugins.row.remove")}
            confirm={() => core.call("plugins_remove", { path })}
            close={() => setRemoving(false)}
          />
        )}
      </div>
    </li>
  );
}
