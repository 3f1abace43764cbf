// What goes along with the message: attached files, and what its mentions come to.

import { EyeOff, FileText, Link2, Unplug, X } from "lucide-react";
import { useCallback, useMemo } from "react";
import { useStore } from "zustand";
import { apply } from "../../../canvas/edits";
import { reach, refusal } from "../../../canvas/graph";
import type { Attachment, NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { Button } from "../../../kit/Button";
import { baseName } from "../../../kit/paths";
import { useQuery } from "../../../kit/useQuery";
import { useSettled } from "../../../kit/useSettled";
import { t } from "../../../locales";
import { defaultOf, useKnownModels } from "../../../panels/models/store";
import { decodedLength, describeSize } from "../../document/bytes";
import { useAgent } from "../drivers";
import { isImage } from "./attachments";
import { draftOf } from "./drafts";
import { focusField } from "./field";
import { type MentionedFile, mentionedFiles, mentionedNodes } from "./mentions";
import { Remark } from "./Remark";
import { mentionsIn, writeMention } from "./syntax";

const PAUSE_MS = 200;
const CHIP =
  "flex min-h-6 max-w-full min-w-0 items-center gap-1.5 rounded-md bg-hover px-2 text-sm pointer-coarse:min-h-11";

export function Carried({ node }: { node: NodeId }) {
  const draft = draftOf(node);
  const { text, files } = useStore(draft.store);
  const names = mentionsIn(text);
  const settled = useSettled(names.map(writeMention).join(" "), PAUSE_MS);
  const { data = [] } = useQuery(useCallback(() => mentionedFiles(node, settled, files), [node, settled, files]));
  const mentioned = data.filter(({ name }) => names.includes(name));
  const lasting = mentionsIn(settled);

  function remove(file: Attachment) {
    draft.store.setState({ files: files.filter((it) => it !== file), error: undefined });
    focusField(node);
  }
  return (
    <>
      {files.length + mentioned.length > 0 && (
        <ul
          aria-label={t("composer.files.list")}
          className="flex max-h-24 shrink-0 flex-wrap items-end gap-1.5 overflow-y-auto px-2 py-1"
        >
          {files.map((file, at) => (
            <Attached key={at} file={file} remove={() => remove(file)} />
          ))}
          {mentioned.map((file) => (
            <Mentioned key={file.name} {...file} />
          ))}
        </ul>
      )}
      {files.some(isImage) && <Unseen node={node} />}
      {names.length > 0 && (
        <Unwired
          agent={node}
          names={names.filter((name) => lasting.includes(name))}
          files={mentioned.map(({ name }) => name)}
        />
      )}
    </>
  );
}

function Attached({ file, remove }: { file: Attachment; remove(): void }) {
  const { name, mime, data } = file;
  const address = useMemo(() => `data:${mime};base64,${data}`, [mime, data]);
  const title = `${name}, ${describeSize(decodedLength(data))}`;
  const removal = (look: string, cross: string) => (
    <button type="button" aria-label={t("composer.files.remove", { name })} onClick={remove} className={look}>
      <span className={cross}>
        <X size={12} />
      </span>
    </button>
  );
  return isImage(file) ? (
    <li title={title} className="relative">
      <img src={address} alt={name} draggable={false} className="size-14 rounded-md border bg-hover object-cover" />
      {removal(
        "absolute end-0 top-0 flex items-start justify-end p-0.5 hover:text-danger",
        "rounded-full border bg-raised p-0.5",
      )}
    </li>
  ) : (
    <li title={title} className={CHIP}>
      <FileText size={12} className="text-file" />
      <span dir="auto" className="truncate">
        {name}
      </span>
      {removal("-me-2 flex items-center justify-center rounded-md text-muted hover:text-danger", "p-1.5")}
    </li>
  );
}

function Unseen({ node }: { node: NodeId }) {
  const { driver, model: id } = useAgent(node) ?? {};
  const offer = useKnownModels(driver === "builtin");
  const model = id ? offer.models?.find((it) => it.id === id) : defaultOf(offer);
  if (driver !== "builtin" || model?.vision !== false) return null;
  return <Remark icon={EyeOff} text={t("composer.files.unseen", { model: model.id })} />;
}

function Mentioned({ name, goes }: MentionedFile) {
  const isAttached = typeof goes === "object";
  const Icon = isAttached ? FileText : Link2;
  return (
    <li title={t(`composer.mentions.why.${isAttached ? "attached" : goes}`, { name })} className={CHIP}>
      <Icon size={12} className={isAttached ? "text-file" : "text-muted"} />
      <span dir="auto" className="truncate">
        {baseName(name)}
      </span>
      <span className="shrink-0 text-muted">
        {isAttached ? describeSize(decodedLength(goes.data)) : t(`composer.mentions.only.${goes}`)}
      </span>
    </li>
  );
}

function Unwired({ agent, names, files }: { agent: NodeId; names: string[]; files: string[] }) {
  const nodes = useCore((state) => state.nodes);
  const connections = useCore((state) => state.connections);
  const self = nodes.get(agent);
  const reached = reach([agent], connections.values());
  const mentioned = mentionedNodes(names, nodes);
  // A name is answered for by any node in reach that has it, or by the file itself.
  const met = mentioned.filter(({ id }) => reached.has(id)).map(({ label }) => label);
  const unwired = mentioned.filter(({ id, label, ...rest }) => {
    const isMet = met.includes(label) || ("path" in rest && files.includes(label));
    return !reached.has(id) && (names.includes(id) || !isMet);
  });
  function connect(node: NodeId) {
    focusField(agent);
    apply({ op: "connect", a: agent, b: node }).catch(draftOf(agent).fail);
  }
  return unwired.map((node) => (
    <Remark key={node.id} icon={Unplug} text={t("composer.mentions.unwired", { label: node.label })}>
      {self && !refusal(self, node, connections.values()) && (
        <Button
          small
          aria-label={t("composer.mentions.wireTo", { label: node.label })}
          onClick={() => connect(node.id)}
        >
          {t("composer.mentions.wire")}
        </Button>
      )}
    </Remark>
  ));
}
