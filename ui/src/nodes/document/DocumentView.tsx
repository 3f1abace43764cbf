// A document's content: the editor, or why there is none, and the choices after a conflict or a failed save.

import { CircleAlert, FileQuestion, FileX, GitCompare } from "lucide-react";
import { useMemo } from "react";
import { Button } from "../../kit/Button";
import { Banner, Placeholder } from "../../kit/notices";
import { baseName } from "../../kit/paths";
import { t } from "../../locales";
import type { NodeOf } from "../kinds";
import { Editor } from "./Editor";
import { sessionOf, useDocumentStatus } from "./sessions";
import { templateFor } from "./template";

export function DocumentView({ node }: { node: NodeOf<"file" | "specification" | "note"> }) {
  const { id, kind } = node;
  const session = useMemo(() => sessionOf({ id, kind }), [id, kind]);
  const status = useDocumentStatus(id);
  if (!status) return <div className="flex-1" />;

  const { problem, saveError, hasConflict, isDirty } = status;
  const isMissing = problem?.code === "not_found";
  const remedy = (small: boolean) =>
    isMissing && node.kind !== "note" ? (
      <Button small={small} onClick={() => session.create(templateFor(node.kind, node.path))}>
        {t("document.create")}
      </Button>
    ) : (
      <Button small={small} onClick={() => session.refresh().then(() => session.save())}>
        {t("common.retry")}
      </Button>
    );
  const failure = saveError ?? problem;

  // Unsaved text stays in sight whatever has happened to the file.
  if (problem && !isDirty) {
    return (
      <Placeholder icon={isMissing ? FileQuestion : FileX} text={(saveError ?? problem).message}>
        {remedy(false)}
      </Placeholder>
    );
  }
  return (
    <>
      <Editor node={id} session={session} fileName={node.kind === "file" ? baseName(node.path) : "text.md"} />
      {failure && (
        <Banner icon={CircleAlert} tone="danger" text={failure.message}>
          {remedy(true)}
        </Banner>
      )}
      {hasConflict && (
        <Banner icon={GitCompare} tone="attention" text={t("document.conflict")}>
          <Button small onClick={() => session.keepMine()}>
            {t("document.keepMine")}
          </Button>
          <Button small onClick={() => session.loadTheirs()}>
            {t("document.loadTheirs")}
          </Button>
        </Banner>
      )}
    </>
  );
}
