// The rendered form of a document's text, unsaved changes included.

import { FileText } from "lucide-react";
import { useMemo } from "react";
import { Placeholder } from "../../kit/notices";
import { t } from "../../locales";
import { formatOf, type OnDisk } from "./formats";
import { Diagram } from "./markdown/Diagram";
import { MAX_RENDERED, Rendered } from "./markdown/Rendered";
import type { DocumentSession } from "./session";
import { useText } from "./sessions";
import { Pane } from "./viewers/parts";
import { SvgPicture } from "./viewers/Picture";

export function Preview({ node, session }: { node: OnDisk; session: DocumentSession }) {
  const doc = useText(session);
  const format = formatOf(node);
  const source = useMemo(() => doc.toString(), [doc]);
  if (format === "svg") return <SvgPicture node={node} source={source} />;
  return (
    <Pane node={node.id} label={t("viewers.preview")} className="flex flex-col">
      {doc.length === 0 || doc.length > MAX_RENDERED ? (
        <Placeholder icon={FileText} text={t(doc.length === 0 ? "viewers.nothingToPreview" : "viewers.tooLong")} />
      ) : format === "mermaid" ? (
        <div className="m-auto p-4">
          <Diagram source={source} />
        </div>
      ) : (
        <Rendered node={node.id} path={node.path} session={session} />
      )}
    </Pane>
  );
}
