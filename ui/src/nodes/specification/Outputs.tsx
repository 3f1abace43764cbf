// What is attached to a Specification, and how the human adds to that.

import { FileText, GitCommitHorizontal, type LucideIcon, Plus, SquareTerminal, Text, X } from "lucide-react";
import { useState } from "react";
import { core, type Node, type OutputKind, type SpecOutput } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button, IconButton } from "../../kit/Button";
import { Choice } from "../../kit/Choice";
import { copy } from "../../kit/clipboard";
import { confirm, FormDialog } from "../../kit/Dialog";
import { Exact } from "../../kit/Exact";
import { openOverlay } from "../../kit/overlay";
import { TimeAgo } from "../../kit/TimeAgo";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { showRun } from "../../panels/activity/state";
import { openLinkedFile } from "../file/open";
import { showInDrawer } from "./drawer";
import { ShortHash } from "./EvidenceFacts";

const ICONS: Record<OutputKind, LucideIcon> = {
  run: SquareTerminal,
  commit: GitCommitHorizontal,
  file: FileText,
  summary: Text,
};

export const attachOutput = (node: Node) => openOverlay(<AttachDialog node={node} />);

export function Outputs({ node, outputs }: { node: Node; outputs: SpecOutput[] }) {
  return (
    <div className="min-h-0 overflow-y-auto border-t bg-surface text-sm">
      {outputs.length === 0 ? (
        <p className="px-3 pt-2 text-muted">{t("specification.outputs.empty")}</p>
      ) : (
        <ul aria-label={t("specification.outputs.name")}>
          {outputs.toReversed().map((output) => (
            <Row key={output.id} node={node} output={output} />
          ))}
        </ul>
      )}
      <Button small look="quiet" icon={Plus} className="m-1" onClick={() => attachOutput(node)}>
        {t("specification.outputs.add")}
      </Button>
    </div>
  );
}

function Row({ node, output }: { node: Node; output: SpecOutput }) {
  const { id, actor, kind, at } = output;
  const agent = useCore(({ nodes }) => nodes.get(actor)?.label);
  const Icon = ICONS[kind];
  const remove = () =>
    confirm({
      title: t("specification.outputs.removeTitle"),
      description:
        kind === "summary"
          ? t("specification.outputs.summaryLost")
          : t("specification.outputs.removeText", { label: node.label }),
      action: t("remove.action"),
      submit: () => core.call("specs_remove_output", { node: node.id, id }),
    });
  return (
    <li data-output-kind={kind} className="flex items-start gap-2 border-b py-1 pe-1 ps-3">
      <Icon size={14} role="img" aria-label={t(`specification.outputs.kinds.${kind}`)} className="mt-1.25 text-muted" />
      <div className="min-w-0 flex-1 py-0.75 wrap-anywhere">
        <Content node={node} output={output} />
      </div>
      <span className="max-w-2/5 truncate py-0.75 text-faint">
        {actor === "human" ? t("specification.you") : (agent ?? t("specification.removedAgent"))}
        {" · "}
        <TimeAgo at={at} />
      </span>
      <IconButton small icon={X} label={t("specification.outputs.remove")} onClick={remove} />
    </li>
  );
}

const LINK = "rounded-sm text-start hover:underline";

function Content({ node, output: { kind, text, detail } }: { node: Node; output: SpecOutput }) {
  switch (kind) {
    case "run":
      return (
        <button
          type="button"
          title={t("specification.evidence.openRun")}
          className={LINK}
          onClick={() => showRun(text)}
        >
          <span className="line-clamp-2 text-accent">
            <Exact text={detail ?? text} />
          </span>
        </button>
      );
    case "file":
      return (
        <button type="button" className={LINK} onClick={() => attempt(openLinkedFile(text, undefined, node.id))}>
          <span className="text-accent">{text}</span>
        </button>
      );
    case "commit":
      return (
        <p className="select-text">
          <button type="button" title={t("specification.outputs.copyHash")} className={LINK} onClick={() => copy(text)}>
            <span className="text-muted">
              <ShortHash hash={text} />
            </span>
          </button>{" "}
          {detail}
        </p>
      );
    case "summary":
      return <p className="whitespace-pre-wrap select-text">{text}</p>;
  }
}

const CHOICES = ["any", "commit", "file", "run", "summary"] as const;

function AttachDialog({ node }: { node: Node }) {
  const [text, setText] = useState("");
  const [kind, setKind] = useState<(typeof CHOICES)[number]>("any");
  async function submit() {
    await core.call("specs_add_output", { node: node.id, text: text.trim(), kind: kind === "any" ? undefined : kind });
    showInDrawer(node.id, "outputs");
  }
  return (
    <FormDialog
      title={t("specification.outputs.title")}
      description={t("specification.outputs.description")}
      action={t("specification.outputs.attach")}
      isIncomplete={text.trim() === ""}
      submit={submit}
    >
      <input
        aria-label={t("specification.outputs.text")}
        placeholder={t(`specification.outputs.hint.${kind}`)}
        spellCheck={false}
        value={text}
        onChange={({ target }) => setText(target.value)}
        className="field"
      />
      <Choice<typeof kind>
        label={t("specification.outputs.kind")}
        value={kind}
        options={CHOICES.map((it) => [it, t(`specification.outputs.kinds.${it}`)])}
        onChange={setKind}
      />
    </FormDialog>
  );
}
