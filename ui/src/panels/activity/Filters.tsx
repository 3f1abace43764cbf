// The search field and the filters above the list.

import { FunnelX, Search } from "lucide-react";
import type { RefObject } from "react";
import type { Kind, Run, RunOutcome, RuleAction } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button, IconButton, Tip } from "../../kit/Button";
import { t } from "../../locales";
import { FilterMenu } from "./FilterMenu";
import { changeFilter, isNarrowed, useActivity } from "./state";

const OUTCOMES: RunOutcome[] = ["unfinished", "succeeded", "failed", "refused", "stopped"];
const VERDICTS: RuleAction[] = ["allow", "ask", "deny"];

interface FiltersProps {
  field: RefObject<HTMLInputElement | null>;
  /** The runs in the list, which may name nodes that the canvas no longer has. */
  listed(): readonly Run[];
  /** The keyboard asks for the list. */
  onDown(): void;
  onClear(): void;
}

export function Filters({ field, listed, onDown, onClear }: FiltersProps) {
  const filter = useActivity((state) => state.filter);
  const nodes = useCore((state) => state.nodes);
  const hint = t(filter.in_output ? "activity.filter.searchBoth" : "activity.filter.search");

  function known(kinds: Kind[], key: "actor" | "terminal") {
    const onCanvas = [...nodes.values()]
      .filter(({ kind }) => kinds.includes(kind))
      // The runs of a Specification's checks are the human's, or an agent's.
      .map(({ id, kind }) => (kind === "specification" ? "human" : id));
    const chosen = filter[key];
    return [...new Set([...onCanvas, ...listed().map((run) => run[key]), ...(chosen ? [chosen] : [])])];
  }
  const nameOf = (id: string) =>
    (id === "human" ? t("activity.human") : nodes.get(id)?.label) ??
    t("activity.removed", { label: listed().find(({ actor }) => actor === id)?.actor_label ?? id });

  return (
    <div role="search" className="flex shrink-0 flex-col gap-1.5 border-b px-2 pb-2.5">
      <div className="relative flex items-center">
        <Search size={14} className="pointer-events-none absolute start-2 text-faint" />
        <input
          ref={field}
          aria-label={hint}
          placeholder={hint}
          spellCheck={false}
          value={filter.search ?? ""}
          onChange={({ target }) => changeFilter({ search: target.value || undefined })}
          onKeyDown={(event) => {
            if (event.nativeEvent.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
            event.preventDefault();
            onDown();
          }}
          className="field pe-20 ps-7"
        />
        <Tip label={t("activity.filter.inOutputHint")}>
          <Button
            small
            look="quiet"
            aria-pressed={filter.in_output === true}
            onClick={() => changeFilter({ in_output: !filter.in_output })}
            className="absolute end-1 aria-pressed:bg-match aria-pressed:text-ink"
          >
            {t("activity.filter.inOutput")}
          </Button>
        </Tip>
      </div>
      <div className="flex gap-1">
        <FilterMenu
          name={t("activity.filter.actor")}
          value={filter.actor}
          values={() => known(["agent", "schedule", "specification"], "actor")}
          textOf={nameOf}
          onChange={(actor) => changeFilter({ actor })}
        />
        <FilterMenu
          name={t("activity.filter.terminal")}
          value={filter.terminal}
          values={() => known(["terminal"], "terminal")}
          textOf={nameOf}
          onChange={(terminal) => changeFilter({ terminal })}
        />
        <FilterMenu
          name={t("activity.filter.outcome")}
          value={filter.outcome}
          values={() => OUTCOMES}
          textOf={(outcome) => t(`activity.outcome.${outcome}`)}
          onChange={(outcome) => changeFilter({ outcome })}
        />
        <FilterMenu
          name={t("activity.filter.verdict")}
          value={filter.verdict}
          values={() => VERDICTS}
          textOf={(verdict) => t(`activity.verdict.${verdict}`)}
          onChange={(verdict) => changeFilter({ verdict })}
        />
        {isNarrowed(filter) && (
          <span className="ms-auto flex">
            <IconButton small icon={FunnelX} label={t("activity.filter.clear")} onClick={onClear} />
          </span>
        )}
      </div>
    </div>
  );
}
