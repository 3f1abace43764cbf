// Asks which JSON Canvas file to import.

import { FileInput } from "lucide-react";
import { useState } from "react";
import { core } from "../../ipc";
import { ErrorText } from "../../kit/notices";
import { baseName } from "../../kit/paths";
import { Picker, PickerItem } from "../../kit/Picker";
import { useQuery } from "../../kit/useQuery";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";
import { importLayout } from "./importing";

const findLayouts = () => core.call("files_find", { query: ".canvas" });

export function ImportPicker() {
  const [query, setQuery] = useState("");
  const typed = query.trim();
  const found = useQuery(findLayouts);
  const { submit, error, clearError } = useSubmit((path: string) => importLayout({ path }, { name: baseName(path) }));
  const paths = (found.data ?? []).filter(
    (path) => path.endsWith(".canvas") && path.toLowerCase().includes(typed.toLowerCase()),
  );
  const isLoaded = found.data ?? found.error;
  const failure = error ?? found.error;
  return (
    <Picker
      title={t("transfer.import.action")}
      placeholder={t("transfer.import.search")}
      query={query}
      onQuery={(text) => {
        setQuery(text);
        clearError();
      }}
      empty={t(isLoaded ? "transfer.import.none" : "document.pick.searching")}
      footer={failure ? <ErrorText error={failure} /> : t("transfer.import.help")}
    >
      {[...paths, ...(isLoaded && typed !== "" && !paths.includes(typed) ? [typed] : [])].map((path) => (
        <PickerItem key={path} value={path} onSelect={() => submit(path)}>
          <FileInput size={14} className="text-muted" />
          <span dir="auto" className="truncate">
            {paths.includes(path) ? path : t("transfer.import.typed", { path })}
          </span>
        </PickerItem>
      ))}
    </Picker>
  );
}
