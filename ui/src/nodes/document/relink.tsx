// Points a node whose file has gone at the file's new place.

import { FileQuestion, Link2 } from "lucide-react";
import { useCallback, useState } from "react";
import { apply } from "../../canvas/edits";
import { core } from "../../ipc";
import { updateNode } from "../../ipc/changes";
import { ErrorText } from "../../kit/notices";
import { useCloseSelf } from "../../kit/overlay";
import { baseName } from "../../kit/paths";
import { Picker, PickerItem } from "../../kit/Picker";
import { useQuery } from "../../kit/useQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import type { OnDisk } from "./formats";
import { useFollowing } from "./viewers/parts";

/** A title that was only the file's name follows it. */
export async function relink({ id, label, path: old }: OnDisk, path: string) {
  await core.call("files_inspect", { path });
  await apply(updateNode(id, { path, label: label === baseName(old) ? baseName(path) : label }));
}

/** Where the file has probably gone, likeliest first. */
export function useLikelyPaths({ id }: OnDisk): string[] {
  const load = useCallback(() => core.call("documents_find_moved", { node: id }), [id]);
  return useFollowing(id, load).data ?? [];
}

export function RelinkPicker({ node }: { node: OnDisk }) {
  const [query, setQuery] = useState("");
  const typed = query.trim();
  const likely = useLikelyPaths(node);
  const found = useQuery(useCallback(() => core.call("files_find", { query: typed }), [typed]));
  const { submit, error, clearError } = useSubmit((path: string) => relink(node, path), useCloseSelf());

  // The matches may still be those of an earlier query.
  const words = typed.toLowerCase().split(/\s+/);
  const paths = [...new Set([...likely, ...(found.data ?? [])])].filter((path) =>
    words.every((word) => path.toLowerCase().includes(word)),
  );
  const failure = error ?? found.error;
  return (
    <Picker
      title={t("viewers.relink.choose")}
      placeholder={t("viewers.relink.placeholder", { name: baseName(node.path) })}
      query={query}
      onQuery={(text) => {
        setQuery(text);
        clearError();
      }}
      empty={t("common.noMatch")}
      footer={failure ? <ErrorText error={failure} /> : t("document.pick.help")}
    >
      {paths.map((path) => (
        <PickerItem key={path} value={`open ${path}`} onSelect={() => submit(path)}>
          <Link2 size={14} className="text-muted" />
          <span dir="auto" className="flex-1 truncate">
            {path}
          </span>
          {likely.includes(path) && <span className="text-sm text-faint">{t("viewers.relink.likely")}</span>}
        </PickerItem>
      ))}
      {/[\\/.]/.test(typed) && !paths.includes(typed) && (
        <PickerItem key="typed" value="typed" onSelect={() => submit(typed)}>
          <FileQuestion size={14} className="text-muted" />
          <span className="truncate">{t("viewers.relink.to", { path: typed })}</span>
        </PickerItem>
      )}
    </Picker>
  );
}
