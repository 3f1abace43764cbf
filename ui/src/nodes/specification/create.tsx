// Makes a new Specification from the template, in the first of the root folders.

import { useState } from "react";
import { addNode } from "../../canvas/edits";
import { core, type NodeId } from "../../ipc";
import { FormDialog } from "../../kit/Dialog";
import { openOverlay } from "../../kit/overlay";
import { useQuery } from "../../kit/useQuery";
import { t } from "../../locales";
import { unmarked } from "../../locales/bidi";
import { sessionOf } from "../document/sessions";
import { templateFor } from "../document/template";
import { fileNameFor, inRoot, pathFor } from "./naming";

export const loadRoots = async () => (await core.call("specs_get_roots", {})).roots;

export const newSpecPath = async (typed: string) => pathFor(await loadRoots(), typed);

export const newSpecification = () => openOverlay(<NewSpecification />);

/** Selects the template's first sentence. At the top of the file, typing would break the front matter. */
export async function startWriting(id: NodeId) {
  const session = sessionOf({ id, kind: "specification" });
  await session.refresh();
  const prompt = unmarked(t("specification.prompt"));
  const anchor = session.state.doc.toString().lastIndexOf(prompt);
  if (anchor >= 0) session.update({ selection: { anchor, head: anchor + prompt.length } });
}

async function create(title: string) {
  const wanted = inRoot(await loadRoots(), fileNameFor(title));
  const bytes = new TextEncoder().encode(templateFor("specification", wanted, title));
  // If the name is taken, the core numbers it.
  const { path } = await core.call("files_create", { path: wanted, base64: btoa(String.fromCharCode(...bytes)) });
  await addNode({ kind: "specification", path }, {}, startWriting);
}

function NewSpecification() {
  const [typed, setTyped] = useState("");
  const title = typed.trim();
  const roots = useQuery(loadRoots).data;
  return (
    <FormDialog
      title={t("specification.create.title")}
      description={t("specification.create.description")}
      action={t("specification.create.submit")}
      isIncomplete={title === ""}
      submit={() => create(title)}
    >
      <input
        aria-label={t("specification.create.name")}
        placeholder={t("specification.create.example")}
        maxLength={200}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
        className="field"
      />
      <p className="-mt-1 min-h-4.5 font-mono text-sm wrap-anywhere text-faint">
        {roots && inRoot(roots, fileNameFor(title || t("specification.create.example")))}
      </p>
    </FormDialog>
  );
}
