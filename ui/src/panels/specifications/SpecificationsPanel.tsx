// The side panel that lists the workspace's Specifications. While it is closed, nothing of it listens or loads.

import { CircleAlert, ListChecks, Search, SearchX, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useMemo, useRef } from "react";
import type { SpecStatus } from "../../ipc";
import { Boundary } from "../../kit/Boundary";
import { Button, IconButton } from "../../kit/Button";
import type { Action } from "../../kit/Menu";
import { Placeholder } from "../../kit/notices";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { newSpecification } from "../../nodes/specification/create";
import { STATUSES } from "../../nodes/specification/status";
import { FilterMenu } from "../activity/FilterMenu";
import { newAction, panelAction, rootsAction } from "./actions";
import { type Filter, narrow } from "./filter";
import { editRoots } from "./RootsDialog";
import { openSpec, SpecList } from "./SpecList";
import { changeFilter, closePanel, PANEL_ID, usePanel } from "./state";
import { reloadListing, useListing } from "./useListing";

export const SpecificationsPanel = () => usePanel((state) => state.isOpen) && <Panel />;

const ActionButton = ({ action, isExpanded }: { action: Action; isExpanded?: boolean }) => (
  <IconButton
    small
    icon={action.icon}
    label={action.label}
    action={action}
    aria-expanded={isExpanded}
    onClick={() => attempt(action.run())}
  />
);

export const SpecificationsButton = () => (
  <ActionButton action={panelAction()} isExpanded={usePanel((state) => state.isOpen)} />
);

function Panel() {
  const filter = usePanel((state) => state.filter);
  const { specs, roots = [], error } = useListing();
  const shown = useMemo(() => narrow(specs ?? [], filter), [specs, filter]);
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);

  useEffect(() => {
    field.current?.focus();
    field.current?.select();
  }, []);

  function clear() {
    changeFilter({ text: "", status: undefined });
    field.current?.focus();
  }

  function onKeyDown({ key, target, currentTarget, nativeEvent }: KeyboardEvent) {
    // A menu's keys bubble here through its portal.
    if (key !== "Escape" || nativeEvent.isComposing || !currentTarget.contains(target as Node)) return;
    if (filter.text === "") closePanel();
    else clear();
  }

  function onFieldKey(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
    event.preventDefault();
    if (event.key === "Enter" && shown.length === 1) attempt(openSpec(shown[0]!));
    else list.current?.focus();
  }

  function content() {
    if (error) {
      return (
        <Placeholder icon={CircleAlert} text={error.message}>
          <Button onClick={reloadListing}>{t("common.retry")}</Button>
        </Placeholder>
      );
    }
    if (!specs) return <Placeholder icon={ListChecks} text={t("specification.panel.loading")} />;
    if (specs.length === 0) return <Empty roots={roots} />;
    if (shown.length > 0) return <SpecList ref={list} specs={shown} />;
    return (
      <Placeholder icon={SearchX} text={t("specification.panel.noMatch")}>
        <Button onClick={clear}>{t("specification.panel.clear")}</Button>
      </Placeholder>
    );
  }

  return (
    <aside
      id={PANEL_ID}
      tabIndex={-1}
      aria-label={t("specification.panel.title")}
      onKeyDown={onKeyDown}
      className="nokey flex w-[min(320px,40vw)] shrink-0 flex-col border-e bg-surface outline-none"
    >
      <div className="flex h-10 shrink-0 items-center gap-1 pe-2 ps-3">
        <h2 className="flex-1 font-semibold">{t("specification.panel.title")}</h2>
        <ActionButton action={newAction()} />
        <ActionButton action={rootsAction()} />
        <IconButton small icon={X} label={t("specification.panel.close")} action={panelAction()} onClick={closePanel} />
      </div>
      <div className="flex shrink-0 items-center gap-1 border-b px-2 pb-2">
        <div className="relative flex min-w-24 flex-1 items-center">
          <Search size={14} className="pointer-events-none absolute start-2 text-faint" />
          <input
            ref={field}
            aria-label={t("specification.panel.filter")}
            placeholder={t("specification.panel.filter")}
            spellCheck={false}
            value={filter.text}
            onChange={({ target }) => changeFilter({ text: target.value })}
            onKeyDown={onFieldKey}
            className="field ps-7"
          />
        </div>
        <FilterMenu<NonNullable<Filter["status"]>>
          name={t("specification.panel.status")}
          value={filter.status}
          values={() => [...(Object.keys(STATUSES) as SpecStatus[]), "unproven"]}
          textOf={(it) => t(it === "unproven" ? "specification.unproven" : `specification.status.${it}`)}
          onChange={(status) => changeFilter({ status })}
        />
      </div>
      <Boundary>{content()}</Boundary>
    </aside>
  );
}

const Empty = ({ roots }: { roots: string[] }) => (
  <Placeholder
    icon={ListChecks}
    title={t("specification.panel.empty.title")}
    text={t("specification.panel.empty.text", { roots: roots.map((root) => `“${root}”`) })}
  >
    <Button look="primary" onClick={newSpecification}>
      {t("specification.create.title")}
    </Button>
    <Button onClick={() => attempt(editRoots())}>{t("specification.panel.empty.roots")}</Button>
  </Placeholder>
);
