// Where the human writes to a chat's agent.

import { ArrowUp, Square } from "lucide-react";
import { useCallback, useRef, useState } from "react";
import { core, type NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { IconButton } from "../../../kit/Button";
import { attempt } from "../../../kit/toasts";
import { t } from "../../../locales";
import { ExtensionsButton } from "../../../panels/extensions/ExtensionsButton";
import { ModelButton } from "../../../panels/models/ModelButton";
import { Dictate } from "../../../panels/voice/Dictate";
import { useFocusRequest } from "../../focus";
import { Meters } from "../conversation/Meters";

export function Composer({ node }: { node: NodeId }) {
  const [text, setText] = useState("");
  const field = useRef<HTMLTextAreaElement>(null);
  const state = useCore(({ agents }) => agents.get(node)?.state);
  const focus = useCallback(() => field.current?.focus({ preventScroll: true }), []);
  useFocusRequest(node, focus);
  const send = () => text.trim() && attempt(core.call("messages_send", { node, text }).then(() => setText("")));
  const abort = () => attempt(core.call("messages_abort", { node }));
  return (
    <div data-composer className="nodrag nokey m-2 shrink-0 rounded-md border p-1">
      <textarea
        ref={field}
        value={text}
        aria-label={t("composer.label")}
        onChange={({ target }) => setText(target.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          send();
        }}
        className="block w-full resize-none p-1 outline-none select-text"
      />
      <div className="flex items-center gap-1">
        <ModelButton node={node} />
        <ExtensionsButton node={node} />
        <span className="flex-1" />
        <Meters node={node} />
        <Dictate onText={(said) => setText((before) => before + said)} />
        {(state === "working" || state === "needs_you") && (
          <IconButton small icon={Square} label={t("composer.stop")} onClick={abort} />
        )}
        <IconButton small icon={ArrowUp} label={t("composer.send")} onClick={send} />
      </div>
    </div>
  );
}
