// The Note node: informal Markdown that saves itself with the canvas.

import { Palette } from "lucide-react";
import { IconButton } from "../../kit/Button";
import { Menu } from "../../kit/Menu";
import { t } from "../../locales";
import { useDocumentStatus } from "../document/sessions";
import type { NodeOf } from "../kinds";
import { NodeFrame } from "../NodeFrame";
import { colorActions } from "./colors";
import "./note.css";
import { NoteText } from "./NoteText";
import { Replaced } from "./Replaced";

export function NoteNode({ node }: { node: NodeOf<"note"> }) {
  const hasFailed = useDocumentStatus(node.id)?.saveError;
  const text = node.text.trimEnd();
  return (
    <>
      {/* The style sheet tints the frame that follows this, as a card too. */}
      {node.color && <span hidden data-note-color={node.color} />}
      <NodeFrame
        node={node}
        status={hasFailed && { text: t("document.status.saveFailed"), tone: "danger" }}
        summary={text.slice(text.lastIndexOf("\n") + 1)}
        controls={
          <Menu actions={() => colorActions(node)}>
            <IconButton small icon={Palette} label={t("viewers.note.color")} />
          </Menu>
        }
      >
        <NoteText node={node.id} />
        <Replaced node={node.id} />
      </NodeFrame>
    </>
  );
}
