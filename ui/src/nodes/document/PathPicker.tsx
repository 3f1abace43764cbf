// Asks for the path of a File or a Specification: one that exists, or one to create.

import { FilePlus } from "lucide-react";
import { useCallback, useState } from "react";
import { addNode, type Origin } from "../../canvas/edits";
import { core, type NodeId, toApiError } from "../../ipc";
import { ErrorText } from "../../kit/notices";
import { useCloseSelf } from "../../kit/overlay";
import { baseName } from "../../kit/paths";
import { Picker, PickerItem } from "../../kit/Picker";
import { useQuery } from "../../kit/useQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { KindIcon } from "../kinds";
import { newSpecPath, startWriting } from "../specification/create";
import { templateFor } from "./template";

export function PathPicker({ kind, origin }: { kind: "file" | "specification"; origin: Origin }) {
  const [query, setQuery] = useState("");
  const typed = query.trim();
  const found = useQuery(
    useCallback(async () => {
      if (kind === "file") return { typed, paths: await core.call("files_find", { query: typed }), created: typed };
      const [paths, created] = await Promise.all([
        core.call("files_find", { query: `${typed} .md` }),
        newSpecPath(typed),
      ]);
      return { typed, paths, created };
    }, [kind, typed]),
  );

  const { submit, error, clearError } = useSubmit((path: string, mayCreate: boolean) => {
    // The search skips ignored files and other folders, so only the core's `conflict` tells that the file is there.
    const create = (node: NodeId) =>
      core
        .call("documents_write", { node, content: templateFor(kind, path), version: null })
        .then(() => (kind === "specification" ? startWriting(node) : undefined))
        .catch((cause) => toApiError(cause).code === "conflict" || Promise.reject(cause));
    return addNode({ kind, path }, origin, mayCreate ? create : undefined);
  }, useCloseSelf());

  // Until the search has caught up with the typing, Enter must neither pick an old match nor create a file.
  const isCurrent = found.data?.typed === typed || found.error !== undefined;
  const words = typed.toLowerCase().split(/\s+/);
  const paths = (found.data?.paths ?? []).filter(
    (path) => isCurrent || words.every((word) => path.toLowerCase().includes(word)),
  );
  const created = found.data?.created ?? typed;
  const failure = error ?? found.error;
  return (
    <Picker
      title={t("canvas.add", { kind: t(`kinds.${kind}`) })}
      placeholder={t(`document.pick.${kind}`)}
      query={query}
      onQuery={(text) => {
        setQuery(text);
        clearError();
      }}
      empty={t(isCurrent ? "document.pick.empty" : "document.pick.searching")}
      footer={failure ? <ErrorText error={failure} /> : t("document.pick.help")}
    >
      {paths.map((path) => (
        <PickerItem key={path} value={`open ${path}`} onSelect={() => submit(path, false)}>
          <KindIcon kind={kind} />
          <span dir="auto" className="truncate">
            {baseName(path)}
          </span>
          <span dir="auto" className="flex-1 truncate text-sm text-faint">
            {path.slice(0, -baseName(path).length)}
          </span>
        </PickerItem>
      ))}
      {isCurrent && typed !== "" && !paths.includes(typed) && !paths.includes(created) && (
        <PickerItem key="typed" value="create" onSelect={() => submit(created, true)}>
          <FilePlus size={14} className="text-muted" />
          <span className="truncate">{t("document.pick.create", { path: created })}</span>
        </PickerItem>
      )}
    </Picker>
  );
}
