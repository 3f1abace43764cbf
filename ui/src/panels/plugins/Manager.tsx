// The plugin manager: what is installed, the samples, and where more come from.

import { Copy, X } from "lucide-react";
import { Tabs } from "radix-ui";
import { Fragment, type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import { IconButton } from "../../kit/Button";
import { copy } from "../../kit/clipboard";
import { Dialog } from "../../kit/Dialog";
import { closeOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { Install } from "./Install";
import { Installed } from "./Installed";
import { useLibrary } from "./library";
import { Awaited, Heading } from "./Page";
import { Samples } from "./Samples";
import { TAB } from "./tabs";

const TABS = ["installed", "samples", "install"] as const;
export type Tab = (typeof TABS)[number];

/** Shows pages in place of the tabs, each until it closes. */
export type Show = (...pages: ((close: () => void) => ReactNode)[]) => void;

export function Manager() {
  const [tab, setTab] = useState<string>("installed");
  const [pages, setPages] = useState<Parameters<Show>>([]);
  const [opener, setOpener] = useState<Element | null>(null);
  const { data: library, error, reload } = useLibrary();
  const [page] = pages;

  const show: Show = (...next) => {
    setOpener(document.activeElement);
    setPages(next);
  };
  function closePage() {
    flushSync(() => setPages((all) => (all[0] === page ? all.slice(1) : all)));
    if (opener instanceof HTMLElement) opener.focus();
  }
  function onEscape(event: KeyboardEvent) {
    if (!page) return;
    event.preventDefault();
    closePage();
  }

  const awaited = <Awaited error={error} retry={reload} />;
  return (
    <Dialog large hasOwnExit title={t("plugins.title")} onEscape={onEscape}>
      <Fragment key={pages.length}>{page?.(closePage)}</Fragment>
      <Tabs.Root value={tab} onValueChange={setTab} hidden={!!page} className="flex h-150 min-h-0 flex-col">
        <Heading title={t("plugins.title")} about={t("plugins.about")} />
        <Tabs.List aria-label={t("plugins.title")} className="flex shrink-0 gap-x-4 border-b px-4">
          {TABS.map((it) => (
            <Tabs.Trigger key={it} value={it} className={TAB}>
              {t(`plugins.tabs.${it}`)}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
        {TABS.map((it) => (
          <Tabs.Content key={it} value={it} className="flex min-h-0 flex-1 flex-col overflow-y-auto -outline-offset-2!">
            {it === "installed" && <Installed imports={library?.imports ?? []} show={show} goTo={setTab} />}
            {it === "samples" && (library ? <Samples samples={library.samples} show={show} /> : awaited)}
            {it === "install" && (library ? <Install imports={library.imports} show={show} /> : awaited)}
          </Tabs.Content>
        ))}
        {library && (
          <div className="flex shrink-0 items-center gap-2 border-t py-1.5 ps-4 pe-3 text-sm text-faint">
            <span className="shrink-0">{t("plugins.folder")}</span>
            <span dir="auto" data-folder title={library.folder} className="flex-1 truncate text-muted select-text">
              {library.folder}
            </span>
            <IconButton small icon={Copy} label={t("plugins.copyFolder")} onClick={() => copy(library.folder)} />
          </div>
        )}
        <div className="absolute end-2 top-3">
          <IconButton icon={X} label={t("common.close")} onClick={closeOverlay} />
        </div>
      </Tabs.Root>
    </Dialog>
  );
}
