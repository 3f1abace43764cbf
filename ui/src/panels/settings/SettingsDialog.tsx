// The settings window: a page for each part of config.toml, its text, and the doctor's report.

import { Blocks, Cpu, FileCog, ShieldCheck, SlidersHorizontal, SquareTerminal, Stethoscope, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { useEffect, useRef, useState } from "react";
import { IconButton } from "../../kit/Button";
import { Dialog } from "../../kit/Dialog";
import { ErrorText } from "../../kit/notices";
import { closeOverlay, isOverlayOpen, onOverlayChange, openOverlay } from "../../kit/overlay";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { useConfig } from "./config";
import { Doctor } from "./Doctor";
import { useHasDraft } from "./draft";
import { Extensions } from "./Extensions";
import { FileText } from "./FileText";
import { General, Models, Rules, Terminals } from "./pages";
import { Visit } from "./rows";

const ICONS = {
  general: SlidersHorizontal,
  terminals: SquareTerminal,
  models: Cpu,
  rules: ShieldCheck,
  extensions: Blocks,
  file: FileCog,
  doctor: Stethoscope,
};
type Tab = keyof typeof ICONS;
const PAGES = { general: General, terminals: Terminals, models: Models, rules: Rules, extensions: Extensions };

export interface Place {
  tab: Tab;
  /** Of the text. */
  line?: number;
  /** The accessible name of the button that gets the keyboard. */
  button?: string;
}

/** Opens a dialog in this one's place, and this one again when that closes. */
async function visit(open: () => unknown, back: Place) {
  let hasLeft = false;
  const stop = onOverlayChange(() => {
    if (isOverlayOpen()) return void (hasLeft = true);
    stop();
    if (hasLeft) setTimeout(() => isOverlayOpen() || openOverlay(<SettingsDialog place={back} />));
  });
  try {
    await open();
  } catch (error) {
    stop();
    throw error;
  }
}

export function SettingsDialog({ place }: { place: Place }) {
  const [tab, setTab] = useState(place.tab);
  const { data: file, error } = useConfig();
  const hasDraft = useHasDraft();
  const frame = useRef<HTMLDivElement>(null);
  const isLoaded = file !== undefined;
  useEffect(() => {
    const buttons = frame.current?.querySelectorAll("button") ?? [];
    [...buttons].find((it) => (it.ariaLabel ?? it.textContent) === place.button)?.focus();
  }, [isLoaded, place]);

  const Page = tab === "file" || tab === "doctor" ? undefined : PAGES[tab];
  return (
    <Dialog large hasOwnExit title={t("settings.title")}>
      <Tabs.Root
        ref={frame}
        orientation="vertical"
        value={tab}
        onValueChange={(chosen) => setTab(chosen as Tab)}
        className="flex h-150 min-h-0"
      >
        <div className="flex w-40 shrink-0 flex-col gap-2 border-e p-2">
          <p aria-hidden className="px-2 pt-2 text-lg font-semibold">
            {t("settings.title")}
          </p>
          <Tabs.List aria-label={t("settings.title")} className="flex flex-col gap-0.5">
            {Object.entries(ICONS).map(([name, Icon]) => (
              <Tabs.Trigger
                key={name}
                value={name}
                className="flex min-h-8 items-center gap-2 rounded-md px-2 text-start font-medium text-muted hover:text-ink aria-selected:bg-hover aria-selected:text-ink"
              >
                <Icon size={14} />
                {t(`settings.tabs.${name as Tab}`)}
                {name === "file" && hasDraft && (
                  <span
                    title={t("settings.file.unsaved")}
                    className="ms-auto size-1.5 shrink-0 rounded-full bg-accent"
                  />
                )}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
        </div>
        <Tabs.Content key={tab} value={tab} tabIndex={-1} className="flex min-w-0 flex-1 flex-col outline-none">
          <h2 className="shrink-0 p-4 pe-12 pb-2 text-lg font-semibold">{t(`settings.tabs.${tab}`)}</h2>
          {error && (
            <div className="px-4">
              <ErrorText error={error} />
            </div>
          )}
          {tab === "doctor" && <Doctor />}
          {tab === "file" && file && <FileText file={file} line={place.line} takesFocus={place.tab === "file"} />}
          {Page && file && (
            <Visit value={(open, button) => attempt(visit(open, { tab, button }))}>
              {!file.values && (
                <div className="px-4 pb-2">
                  <ErrorText error={{ message: t("settings.notToml") }} />
                </div>
              )}
              <div className="min-h-0 flex-1 overflow-y-auto px-4 pb-4">
                <fieldset disabled={!file.values} className="min-w-0 divide-y">
                  <Page file={file} />
                </fieldset>
              </div>
            </Visit>
          )}
        </Tabs.Content>
        <div className="absolute end-2 top-3">
          <IconButton icon={X} label={t("common.close")} onClick={closeOverlay} />
        </div>
      </Tabs.Root>
    </Dialog>
  );
}
