// The command palette: every action with its shortcut, and a way to each node and each file.

import { Search } from "lucide-react";
import { useCallback, useEffect, useMemo, useState } from "react";
import { goTo } from "../canvas/camera";
import { selectedNodes } from "../canvas/view";
import { core, toApiError } from "../ipc";
import { useCore } from "../ipc/store";
import { FileRow } from "../kit/FileRow";
import { type Action, ActionRow } from "../kit/Menu";
import { ErrorText } from "../kit/notices";
import { closeOverlay, openOverlay } from "../kit/overlay";
import { Picker, PickerGroup, PickerItem } from "../kit/Picker";
import { search } from "../kit/search";
import { attempt } from "../kit/toasts";
import { useQuery } from "../kit/useQuery";
import { useSettled } from "../kit/useSettled";
import { t } from "../locales";
import { inEnglish, useLanguage } from "../locales/current";
import { addActions } from "../nodes/adding";
import { openFile } from "../nodes/file/open";
import { KINDS } from "../nodes/kinds";
import { appActions, phrase, selectionActions, viewActions, wireActions } from "./actions";

const MAX_ROWS = 50;
/** Of actions and of files, so that neither buries the other. */
const MAX_MATCHES = 20;
const PAUSE_MS = 60;

export const paletteAction = (): Action => ({
  id: "palette",
  label: t("palette.title"),
  icon: Search,
  shortcut: { code: "KeyK" },
  alsoOn: [{ code: "KeyP", macShift: true }],
  run: () => openOverlay(<Palette />),
});

function listGroups(): [heading: string, actions: Action[]][] {
  const [only, ...more] = selectedNodes();
  const single = more.length === 0 ? only : undefined;
  const goToLabel = phrase("actions.goTo");
  const places = [...useCore.getState().nodes.values()].map((node) => ({
    ...KINDS[node.kind],
    id: `go-${node.id}`,
    label: goToLabel(node.label),
    name: node.label,
    run: () => goTo(node),
  }));
  return [
    [t("palette.add"), addActions()],
    [single?.label ?? t("palette.selection"), [...selectionActions(), ...(single ? wireActions(single) : [])]],
    [t("palette.nodes"), places],
    [t("palette.view"), Object.values(viewActions())],
    [t("palette.app"), appActions()],
  ];
}

/** Each action is also found by its English label, which the manual and other people use. */
function withEnglish(actions: Action[]): (Action & { alias?: string })[] {
  if (useLanguage.getState() === "en") return actions;
  const english = new Map(inEnglish(listGroups).flatMap(([, all]) => all.map(({ id, label }) => [id, label])));
  return actions.map((action) => ({ ...action, alias: english.get(action.id) }));
}

function choose(run: () => unknown) {
  closeOverlay();
  // The palette traps the keyboard until it has closed, and the action may need it.
  setTimeout(() => attempt(run()));
}

/** The latest answer, with the query that it is for. */
function useFiles(typed: string) {
  const query = useSettled(typed, PAUSE_MS);
  const { data } = useQuery(
    useCallback(async () => {
      try {
        return { query, paths: query === "" ? [] : await core.call("files_find", { query, fuzzy: true }) };
      } catch (error) {
        return { query, paths: [], error: toApiError(error) };
      }
    }, [query]),
  );
  return data;
}

function Palette() {
  const [groups] = useState(listGroups);
  const [query, setQuery] = useState("");
  const typed = query.trim();
  const [all] = useState(() => withEnglish(groups.flatMap(([, actions]) => actions)));
  const matches = useMemo(() => search(all, typed).slice(0, MAX_MATCHES), [all, typed]);

  const files = useFiles(typed);
  const isCurrent = files?.query === typed;
  const best = isCurrent ? files.paths[0] : undefined;
  // An Enter that came before the files waits for them.
  const [enteredAt, setEnteredAt] = useState<string>();
  useEffect(() => {
    if (enteredAt === query && best !== undefined) choose(() => openFile(best));
  }, [enteredAt, query, best]);

  const rows = (actions: Action[]) =>
    actions.slice(0, MAX_ROWS).map((action) => (
      <PickerItem key={action.id} value={action.id} onSelect={() => choose(action.run)}>
        <ActionRow action={action} />
      </PickerItem>
    ));

  return (
    <Picker
      title={t("palette.title")}
      placeholder={t("palette.placeholder")}
      query={query}
      onQuery={(text) => {
        setQuery(text);
        setEnteredAt(undefined);
      }}
      onEnter={() => !isCurrent && matches.length === 0 && setEnteredAt(query)}
      empty={t(isCurrent ? "common.noMatch" : "navigation.searching")}
      footer={files?.error && <ErrorText error={files.error} />}
    >
      {typed === "" ? (
        groups.map(([heading, actions], index) => (
          <PickerGroup key={index} heading={heading}>
            {rows(actions)}
          </PickerGroup>
        ))
      ) : (
        <>
          {rows(matches)}
          {/* Files come last, so that the first row never changes under Enter. Old ones stay, but cannot be chosen. */}
          <PickerGroup key={files?.query} heading={t("navigation.files.title")}>
            {(files?.paths ?? []).slice(0, MAX_MATCHES).map((path) => (
              <PickerItem
                key={path}
                value={`file ${encodeURIComponent(path)}`}
                disabled={!isCurrent}
                onSelect={() => choose(() => openFile(path))}
              >
                <FileRow path={path} />
              </PickerItem>
            ))}
          </PickerGroup>
        </>
      )}
    </Picker>
  );
}
