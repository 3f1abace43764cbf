// Says that an agent has replaced a Note's text, and can put the earlier text back.

import { Replace } from "lucide-react";
import { useCallback } from "react";
import { core, type NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { Button } from "../../kit/Button";
import { TimeAgo } from "../../kit/TimeAgo";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { sessionOf } from "../document/sessions";
import { Strip } from "../document/troubles";
import { useFollowing } from "../document/viewers/parts";

export function Replaced({ node }: { node: NodeId }) {
  const load = useCallback(() => core.call("notes_get_replacement", { node }), [node]);
  const { data: replacement, reload } = useFollowing(node, load);
  const label = useCore(({ nodes }) => replacement && nodes.get(replacement.actor)?.label);
  if (!replacement) return null;

  const dismiss = () => core.call("notes_dismiss_replacement", { node }).then(reload);

  /** The agent's text stays one undo away in the editor. */
  async function undo(earlier: string) {
    const session = sessionOf({ id: node, kind: "note" });
    await session.refresh();
    session.replace(earlier);
    if (await session.save()) await dismiss();
  }

  const text = t("viewers.note.replaced", { label: label ?? t("specification.removedAgent") });
  return (
    <Strip
      icon={Replace}
      tone="active"
      text={
        <>
          {text} <TimeAgo at={replacement.at} />
        </>
      }
    >
      <Button small onClick={() => attempt(undo(replacement.text))}>
        {t("viewers.note.undo")}
      </Button>
      <Button small look="quiet" onClick={() => attempt(dismiss())}>
        {t("common.dismiss")}
      </Button>
    </Strip>
  );
}
