// The content of a File or a Specification: its editor, its preview or its viewer, or why there is none.

import { FileX } from "lucide-react";
import { lazy, Suspense, useMemo, useSyncExternalStore } from "react";
import { Boundary } from "../../kit/Boundary";
import { Placeholder } from "../../kit/notices";
import { baseName } from "../../kit/paths";
import { t } from "../../locales";
import { Editor } from "./Editor";
import { formatOf, type OnDisk } from "./formats";
import { lineEndName } from "./lineEnds";
import { Preview } from "./Preview";
import { useIsPreviewed } from "./previewing";
import type { DocumentSession } from "./session";
import { sessionOf, useDocumentStatus } from "./sessions";
import { Missing, Retry, Troubles } from "./troubles";
import { ImageFile } from "./viewers/Picture";
import { Blank, Footer } from "./viewers/parts";
import { Uneditable } from "./viewers/Uneditable";

const Pdf = lazy(() => import("./viewers/Pdf"));

export function DocumentView({ node }: { node: OnDisk }) {
  const { id, kind, path } = node;
  const session = useMemo(() => sessionOf({ id, kind }), [id, kind]);
  const status = useDocumentStatus(id);
  const isPreviewed = useIsPreviewed(node);
  if (!status) return <Blank />;

  const { problem, isDirty, encoding } = status;
  const format = formatOf(node);
  // Unsaved text stays in sight whatever has happened to the file.
  if (!isDirty) {
    if (problem?.code === "not_found") return <Missing key={path} node={node} status={status} />;
    if (format === "image") return <ImageFile key={path} node={node} />;
    if (format === "pdf") {
      return (
        <Suspense fallback={<Blank />}>
          <Pdf key={path} node={node} />
        </Suspense>
      );
    }
    if (problem?.code === "unsupported" || problem?.code === "too_large") {
      return <Uneditable key={path} node={node} problem={problem} />;
    }
    if (problem) {
      return (
        <Placeholder icon={FileX} text={problem.message}>
          <Retry session={session} />
        </Placeholder>
      );
    }
  }
  return (
    <>
      {isPreviewed && !problem ? (
        <Boundary>
          <Preview node={node} session={session} />
        </Boundary>
      ) : (
        <>
          <Editor node={id} session={session} fileName={kind === "file" ? baseName(path) : "text.md"} />
          <Facts session={session} encoding={encoding} />
        </>
      )}
      <Troubles node={node} status={status} />
    </>
  );
}

function Facts({ session, encoding = "UTF-8" }: { session: DocumentSession; encoding?: string }) {
  const ends = useSyncExternalStore(session.subscribe, () => lineEndName(session.state));
  return <Footer facts={[encoding, ends === "mixed" ? t("viewers.mixedLineEnds") : ends]} />;
}
