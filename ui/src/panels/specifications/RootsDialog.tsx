// Edits the folders that Specifications are looked for in.

import { useState } from "react";
import { core } from "../../ipc";
import { FormDialog } from "../../kit/Dialog";
import { openOverlay } from "../../kit/overlay";
import { t } from "../../locales";
import { loadRoots } from "../../nodes/specification/create";
import { reloadListing } from "./useListing";

export const editRoots = async () => openOverlay(<RootsDialog roots={await loadRoots()} />);

function RootsDialog({ roots }: { roots: string[] }) {
  const [text, setText] = useState(roots.join("\n"));
  const typed = text.split("\n").flatMap((line) => line.trim() || []);
  return (
    <FormDialog
      title={t("specification.roots.title")}
      description={t("specification.roots.description")}
      action={t("specification.roots.submit")}
      isIncomplete={typed.length === 0}
      submit={() => core.call("specs_set_roots", { roots: typed }).then(reloadListing)}
    >
      <textarea
        aria-label={t("specification.roots.name")}
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
        className="field h-28! resize-none py-1.5 font-mono text-sm select-text"
      />
    </FormDialog>
  );
}
