// Where the human writes to a chat's agent.

import clsx from "clsx";
import { CircleAlert, Clock, CornerUpLeft, FileDown, History, SquareTerminal, X } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useEffect } from "react";
import { useStore } from "zustand";
import type { NodeId } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { Button, IconButton } from "../../../kit/Button";
import { Keys } from "../../../kit/Keys";
import { useIsPhone } from "../../../kit/phone";
import { t } from "../../../locales";
import { focusFrame, useFocusRequest } from "../../focus";
import { useCurrentSession, useShownSession } from "../sessions/store";
import { Carried } from "./Carried";
import { Controls, keepCaret } from "./Controls";
import { draftOf } from "./drafts";
import { focusField } from "./field";
import { useDropChat } from "./intake";
import { STEER_KEYS } from "./keys";
import { Queue } from "./Queue";
import { Remark } from "./Remark";
import { abort, canSteerWith, isSendable, send } from "./sending";
import { shellCommandIn } from "./syntax";
import { isComposing, TextBox } from "./TextBox";

export function Composer({ node }: { node: NodeId }) {
  const draft = draftOf(node);
  const isShell = useStore(draft.store, ({ text }) => shellCommandIn(text) !== undefined);
  const isPhone = useIsPhone();
  const isWorking = useCore(({ agents }) => {
    const { state, needs } = agents.get(node) ?? {};
    return state === "working" || needs === "answer" || needs === "approval";
  });
  const isPlanning = useCurrentSession(node)?.plan;
  const isDropTarget = useDropChat((target) => target === node);
  useFocusRequest(node, focusField);
  useEffect(() => void draft.refresh(), [draft]);

  function onEscape(event: KeyboardEvent) {
    // React also reports the keys of a menu that was opened here.
    const isOwn = event.currentTarget.contains(event.target as Element) && !event.defaultPrevented;
    if (event.key !== "Escape" || !isOwn || isComposing(event)) return;
    event.preventDefault();
    if (event.repeat) return;
    if (draft.state.text === "!") draft.write("");
    else if (isWorking) abort(node).catch(draft.fail);
    else focusFrame(node);
  }

  function onClick({ currentTarget, target }: MouseEvent) {
    const isBlank = target instanceof HTMLDivElement && currentTarget.contains(target) && !target.closest("button");
    if (isBlank) focusField(node);
  }

  const mood = isWorking ? "working" : isPlanning ? "planning" : isPhone ? "brief" : "idle";
  return (
    <div
      data-composer={isShell ? "shell" : "message"}
      onKeyDown={onEscape}
      onClick={onClick}
      className={clsx(
        "nodrag nokey relative mx-2 mb-2 flex max-h-3/4 shrink-0 flex-col rounded-lg border bg-header",
        isShell ? "border-terminal" : "border-line-strong has-[textarea:focus]:border-accent",
      )}
    >
      <Queue node={node} isWorking={isWorking} />
      <TextBox key={node} node={node} placeholder={t(`composer.placeholder.${mood}`)} />
      <div className="min-h-0 overflow-y-auto">
        <Remarks node={node} isWorking={isWorking} />
      </div>
      <Controls node={node} isWorking={isWorking} />
      {isDropTarget && (
        <p
          role="status"
          className="pointer-events-none absolute -inset-px flex items-center justify-center gap-2 rounded-lg border-2 border-accent bg-header"
        >
          <FileDown size={14} className="text-accent" />
          {t("composer.files.drop")}
        </p>
      )}
    </div>
  );
}

function Remarks({ node, isWorking }: { node: NodeId; isWorking: boolean }) {
  const draft = draftOf(node);
  const state = useStore(draft.store);
  const { text, recall, error, saveError } = state;
  const [shown, current] = [useShownSession(node), useCurrentSession(node)];
  const isShell = shellCommandIn(text) !== undefined;
  function dismiss() {
    draft.store.setState({ error: undefined });
    focusField(node);
  }
  return (
    <>
      {error && (
        <Remark isError icon={CircleAlert} text={error.message}>
          <IconButton small icon={X} label={t("common.dismiss")} onClick={dismiss} />
        </Remark>
      )}
      {saveError && !error && (
        <Remark isError icon={CircleAlert} text={t("composer.unsaved", { message: saveError.message })} />
      )}
      <Carried node={node} />
      {recall?.aside && <Remark icon={History} text={t("composer.aside")} />}
      {isShell && <Remark icon={SquareTerminal} text={t(isWorking ? "composer.shell.busy" : "composer.shell.hint")} />}
      {shown?.id !== current?.id && (
        <Remark
          icon={CornerUpLeft}
          text={current?.title ? t("composer.returns.to", { title: current.title }) : t("composer.returns.toNew")}
        />
      )}
      {isWorking && isSendable(state) && canSteerWith(node, text) && (
        <Remark icon={Clock} text={t("composer.queue.hint")}>
          <Button small onMouseDown={keepCaret} onClick={() => (focusField(node), send(node, { steer: true }))}>
            {t("composer.steer")}
            <span className="ms-1 @max-sm:hidden pointer-coarse:hidden">
              <Keys chord={STEER_KEYS} />
            </span>
          </Button>
        </Remark>
      )}
    </>
  );
}
