// The side panel that lists the workspace's Specifications. While it is closed, nothing of it listens or loads.

import { ListChecks, Search, SearchX } from "lucide-react";
import { type KeyboardEvent, useEffect, useMemo, useRef } from "react";
import type { SpecStatus } from "../../ipc";
import { Boundary } from "../../kit/Boundary";
import { Button, IconButton } from "../../kit/Button";
import type { Action } from "../../kit/Menu";
import { Failed, Placeholder } from "../../kit/notices";
import { SidePanel } from "../../kit/SidePanel";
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

  function onFieldKey(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
    event.preventDefault();
    if (event.key === "Enter" && shown.length === 1) attempt(openSpec(shown[0]!));
    else list.current?.focus();
  }

  function content() {
    if (error) return <Failed error={error} retry={reloadListing} />;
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
    <SidePanel
      id={PANEL_ID}
      title={t("specification.panel.title")}
      className="w-[min(320px,40vw)] border-e"
      tools={
        <>
          <ActionButton action={newAction()} />
          <ActionButton action={rootsAction()} />
        </>
      }
      toggle={panelAction()}
      closeLabel={t("specification.panel.close")}
      onClose={closePanel}
      onEscape={filter.text === "" ? closePanel : clear}
    >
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
    </SidePanel>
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
