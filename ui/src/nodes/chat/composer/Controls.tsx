// The composer's bottom row.

import { ArrowUp, ImagePlus, Square } from "lucide-react";
import { type MouseEvent, useRef } from "react";
import { useStore } from "zustand";
import type { NodeId } from "../../../ipc";
import { Button, IconButton, Tip } from "../../../kit/Button";
import { memo } from "../../../kit/memo";
import { t } from "../../../locales";
import { ExtensionsButton } from "../../../panels/extensions/ExtensionsButton";
import { ModelButton } from "../../../panels/models/ModelButton";
import { Dictate } from "../../../panels/voice/Dictate";
import { Meters } from "../conversation/Meters";
import { useAbility } from "../drivers";
import { IMAGE_TYPES } from "./attachments";
import { draftOf } from "./drafts";
import { focusField, insertWords } from "./field";
import { attachFiles } from "./intake";
import { ModeMenu, PlanToggle } from "./Modes";
import { abort, isSendable, send } from "./sending";
import { shellCommandIn } from "./syntax";

/** For a button that leaves the caret where it is, and a phone's keyboard open. */
export const keepCaret = (event: MouseEvent) => event.preventDefault();

export const Controls = memo(function Controls({ node, isWorking }: { node: NodeId; isWorking: boolean }) {
  const draft = draftOf(node);
  const canSend = useStore(draft.store, isSendable);
  const isShell = useStore(draft.store, ({ text }) => shellCommandIn(text) !== undefined);
  const [takesImages, hasPlan] = [useAbility(node, "images"), useAbility(node, "plan")];
  const sendLabel = t(isShell ? "composer.run" : isWorking ? "composer.queue.action" : "composer.send");
  function stop() {
    if (document.activeElement?.matches("[data-stop]")) focusField(node);
    abort(node).catch(draft.fail);
  }
  return (
    <div className="flex shrink-0 flex-wrap items-center gap-0.5 p-1 pointer-coarse:[&_button]:min-h-9 pointer-coarse:[&_button]:min-w-9">
      <div className="flex min-w-0 grow basis-36 items-center gap-0.5 pointer-coarse:basis-52">
        {takesImages && <PickImages node={node} />}
        {hasPlan && <PlanToggle node={node} />}
        <ModeMenu node={node} />
        <ModelButton node={node} />
        <ExtensionsButton node={node} />
      </div>
      <div className="ms-auto flex items-center gap-1">
        <Meters node={node} />
        <Dictate node={node} onText={(words) => insertWords(node, words.trim())} />
        {isWorking && (
          <Tip label={t("composer.stopHint")}>
            <Button
              data-stop
              small
              aria-label={t("composer.stop")}
              onMouseDown={keepCaret}
              onClick={stop}
              className="w-6 px-0!"
            >
              <Square size={10} className="fill-current" />
            </Button>
          </Tip>
        )}
        {(canSend || !isWorking) && (
          <Tip label={sendLabel}>
            <Button
              small
              look="primary"
              aria-label={sendLabel}
              disabled={!canSend}
              onMouseDown={keepCaret}
              onClick={() => (focusField(node), send(node))}
              className="w-6 px-0!"
            >
              <ArrowUp size={14} />
            </Button>
          </Tip>
        )}
      </div>
    </div>
  );
});

function PickImages({ node }: { node: NodeId }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <IconButton small icon={ImagePlus} label={t("composer.files.pick")} onClick={() => input.current?.click()} />
      <input
        ref={input}
        hidden
        type="file"
        multiple
        accept={IMAGE_TYPES.join()}
        onChange={({ target }) => {
          void attachFiles(node, [...(target.files ?? [])]);
          // Otherwise the same file could not be picked twice.
          target.value = "";
        }}
      />
    </>
  );
}
