// The side panel with the workspace's files, and the search through them. While it is closed, nothing of it loads.

import { CaseSensitive, ChevronsDownUp, type LucideIcon, Regex, Search, X } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { Boundary } from "../../kit/Boundary";
import { IconButton } from "../../kit/Button";
import { t } from "../../locales";
import { FileTree } from "./FileTree";
import { collapseAll } from "./folders";
import { Results } from "./Results";
import { changeSearch, closeExplorer, explorerAction, PANEL_ID, useExplorer } from "./state";

export const ExplorerPanel = () => useExplorer((state) => state.isOpen) && <Panel />;

export function ExplorerButton() {
  const action = explorerAction();
  const isOpen = useExplorer((state) => state.isOpen);
  return (
    <IconButton
      small
      icon={action.icon}
      label={action.label}
      action={action}
      aria-expanded={isOpen}
      onClick={action.run}
    />
  );
}

function Panel() {
  const search = useExplorer((state) => state.search);
  const wantsFocus = useExplorer((state) => state.wantsFocus);
  const field = useRef<HTMLInputElement>(null);
  const isSearching = search.query !== "";

  useEffect(() => {
    if (wantsFocus !== "field") return;
    field.current?.focus();
    field.current?.select();
    useExplorer.setState({ wantsFocus: undefined });
  }, [wantsFocus]);

  function onKeyDown({ key, nativeEvent }: KeyboardEvent) {
    if (key !== "Escape" || nativeEvent.isComposing) return;
    if (!isSearching) return closeExplorer();
    changeSearch({ query: "" });
    field.current?.focus();
  }

  const option = (name: "match_case" | "regex", label: string, icon: LucideIcon) => (
    <IconButton
      small
      icon={icon}
      label={label}
      aria-pressed={search[name] === true}
      onClick={() => changeSearch({ [name]: !search[name] })}
    />
  );

  return (
    <aside
      id={PANEL_ID}
      ref={takeKeyboard}
      tabIndex={-1}
      aria-label={t("navigation.files.title")}
      onKeyDown={onKeyDown}
      className="nokey flex w-[min(288px,36vw)] shrink-0 flex-col border-e bg-surface outline-none"
    >
      <div className="flex h-10 shrink-0 items-center gap-1 pe-2 ps-3">
        <h2 className="flex-1 font-semibold">{t("navigation.files.title")}</h2>
        {!isSearching && (
          <IconButton small icon={ChevronsDownUp} label={t("navigation.files.collapse")} onClick={collapseAll} />
        )}
        <IconButton
          small
          icon={X}
          label={t("navigation.files.close")}
          action={explorerAction()}
          onClick={closeExplorer}
        />
      </div>
      <div role="search" className="relative mx-2 mb-2 flex shrink-0 items-center">
        <Search size={14} className="pointer-events-none absolute start-2 text-faint" />
        <input
          ref={field}
          aria-label={t("navigation.search.open")}
          placeholder={t("navigation.search.open")}
          spellCheck={false}
          value={search.query}
          onChange={({ target }) => {
            changeSearch({ query: target.value });
            useExplorer.setState({ wantsFocus: undefined });
          }}
          onKeyDown={(event) => {
            if (event.nativeEvent.isComposing || (event.key !== "ArrowDown" && event.key !== "Enter")) return;
            event.preventDefault();
            useExplorer.setState({ wantsFocus: "list" });
          }}
          className="field pe-15 ps-7"
        />
        <div className="absolute end-1 flex gap-0.5 *:aria-pressed:bg-match *:aria-pressed:text-ink">
          {option("match_case", t("navigation.search.matchCase"), CaseSensitive)}
          {option("regex", t("navigation.search.regex"), Regex)}
        </div>
      </div>
      <Boundary>{isSearching ? <Results search={search} /> : <FileTree />}</Boundary>
    </aside>
  );
}

/** Keys that come before the list has loaded must not reach a terminal. */
const takeKeyboard = (panel: HTMLElement | null) => panel?.focus();
