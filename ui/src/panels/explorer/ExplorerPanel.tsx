// The side panel with the workspace's files, and the search through them. While it is closed, nothing of it loads.

import { CaseSensitive, ChevronsDownUp, type LucideIcon, Regex, Search } from "lucide-react";
import { useEffect, useRef } from "react";
import { Boundary } from "../../kit/Boundary";
import { IconButton } from "../../kit/Button";
import { SidePanel } from "../../kit/SidePanel";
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

  function onEscape() {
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
    <SidePanel
      id={PANEL_ID}
      ref={takeKeyboard}
      title={t("navigation.files.title")}
      className="w-[min(288px,36vw)] border-e"
      tools={
        !isSearching && (
          <IconButton small icon={ChevronsDownUp} label={t("navigation.files.collapse")} onClick={collapseAll} />
        )
      }
      toggle={explorerAction()}
      closeLabel={t("navigation.files.close")}
      onClose={closeExplorer}
      onEscape={onEscape}
    >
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
    </SidePanel>
  );
}

/** Keys that come before the list has loaded must not reach a terminal. */
const takeKeyboard = (panel: HTMLElement | null) => panel?.focus();
