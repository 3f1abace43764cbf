// The side panel with the record of runs. While it is closed, nothing of it listens or loads.

import "./activity.css";
import { Gauge, History } from "lucide-react";
import { useEffect, useRef } from "react";
import type { RunId } from "../../ipc";
import { Boundary } from "../../kit/Boundary";
import { IconButton } from "../../kit/Button";
import { Placeholder } from "../../kit/notices";
import { SidePanel } from "../../kit/SidePanel";
import { t } from "../../locales";
import { ExportMenu, ExportNotice } from "./export";
import { Filters } from "./Filters";
import { openLimits } from "./LimitsDialog";
import { RunDetail } from "./RunDetail";
import { RunList } from "./RunList";
import { activityAction, clearFilter, closeActivity, focusPanel, isNarrowed, PANEL_ID, useActivity } from "./state";
import { useFeed } from "./useFeed";

export const ActivityPanel = () => useActivity((state) => state.isOpen) && <Panel />;

const setOpened = (opened?: RunId) => useActivity.setState({ opened });

function Panel() {
  const filter = useActivity((state) => state.filter);
  const shown = useFeed(filter);
  const opened = useActivity((state) => state.opened);
  const field = useRef<HTMLInputElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const isBusy = shown?.filter !== filter;

  useEffect(() => {
    field.current?.focus();
    field.current?.select();
    document.body.toggleAttribute("data-has-activity", true);
    return () => document.body.removeAttribute("data-has-activity");
  }, []);

  // The list that answers a search replaces the one before it, so a key that comes early waits for it.
  const wantsList = useRef(false);
  useEffect(() => {
    if (wantsList.current && document.activeElement === field.current) list.current?.focus();
    wantsList.current = false;
  }, [shown, filter]);

  function clear() {
    clearFilter();
    field.current?.focus();
  }

  function closeRun(isByKey: boolean) {
    setOpened(undefined);
    // With the keyboard in it, the list holds back new runs.
    if (isByKey && list.current) list.current.focus();
    else focusPanel();
  }

  return (
    <SidePanel
      id={PANEL_ID}
      title={t("activity.title")}
      className="w-(--activity-width) border-s"
      tools={
        <>
          <p dir="auto" role="status" className="flex-1 truncate px-1 text-sm text-faint">
            {shown && isBusy && t("document.pick.searching")}
          </p>
          <ExportMenu />
          <IconButton small icon={Gauge} label={t("activity.limits.open")} onClick={openLimits} />
        </>
      }
      toggle={activityAction()}
      closeLabel={t("activity.close")}
      onClose={closeActivity}
      onEscape={() => (opened ? closeRun(true) : closeActivity())}
    >
      <Filters
        field={field}
        listed={() => shown?.feed.store.getState().runs ?? []}
        onDown={() => (isBusy ? (wantsList.current = true) : list.current?.focus())}
        onClear={clear}
      />
      <Boundary>
        <div aria-busy={isBusy} className="flex min-h-13 flex-1 flex-col aria-busy:opacity-60">
          {shown ? (
            <RunList
              key={shown.key}
              ref={list}
              feed={shown.feed}
              onClear={isNarrowed(shown.filter) ? clear : undefined}
              opened={opened}
              onOpen={setOpened}
            />
          ) : (
            <Placeholder icon={History} text={t("activity.loading")} />
          )}
        </div>
        {opened && (
          <RunDetail
            key={opened}
            id={opened}
            sought={shown?.filter.in_output ? shown.filter.search : undefined}
            onClose={closeRun}
          />
        )}
      </Boundary>
      <ExportNotice />
    </SidePanel>
  );
}
