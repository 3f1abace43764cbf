// The push-to-talk button of a chat's composer or of an agent's header.

import { Mic } from "lucide-react";
import { Popover } from "radix-ui";
import { type SyntheticEvent, useEffect, useEffectEvent, useRef } from "react";
import { select } from "../../canvas/view";
import type { NodeId } from "../../ipc";
import { Tip } from "../../kit/Button";
import { useIsOverlayOpen } from "../../kit/overlay";
import { t } from "../../locales";
import { voiceCommands } from "./actions";
import { dismissNotice, receive, toggle, useDictations } from "./dictation";
import { holdPointer } from "./holding";
import { Progress } from "./Progress";

const prevent = (event: Event | SyntheticEvent) => event.preventDefault();

/** `onText` gets one line. If it throws, the text is kept and the error shown. */
export function Dictate({ node, onText }: { node: NodeId; onText: (text: string) => void }) {
  const phase = useDictations((all) => all.get(node)?.phase);
  const isListening = phase === "opening" || phase === "recording";
  const isCovered = useIsOverlayOpen();
  const button = useRef<HTMLButtonElement>(null);
  const take = useEffectEvent(onText);
  useEffect(() => receive(node, (text) => take(text)), [node]);

  return (
    <Popover.Root open={phase !== undefined && phase !== "waiting" && !isCovered}>
      <Popover.Anchor className="flex shrink-0">
        <Tip label={t(isListening ? "voice.finish" : "voice.hint")} action={voiceCommands().dictate} side="bottom">
          <button
            ref={button}
            type="button"
            data-dictate={phase ?? "idle"}
            aria-label={t("voice.dictate")}
            aria-pressed={isListening}
            className="nodrag inline-flex size-6 touch-none items-center justify-center rounded-md text-muted select-none hover:bg-hover hover:text-ink aria-pressed:bg-danger-fill aria-pressed:text-on-fill pointer-coarse:size-9"
            onPointerDown={(event) => {
              if (event.button !== 0) return;
              // The Enter that follows is meant for this agent. A touch would bring up a keyboard over the button.
              if (event.pointerType !== "touch") select(node, { focus: true });
              toggle(node);
              holdPointer(event.nativeEvent);
            }}
            // The keyboard stays in the input, and a long touch opens no menu.
            onMouseDown={prevent}
            onContextMenu={prevent}
            // A key or a screen reader clicks without a pointer.
            onClick={({ detail }) => detail === 0 && toggle(node)}
          >
            <Mic size={14} />
          </button>
        </Tip>
      </Popover.Anchor>
      <Popover.Portal>
        <Popover.Content
          data-dictation={node}
          role="group"
          aria-label={t("voice.panel")}
          side="top"
          align="end"
          sideOffset={8}
          collisionPadding={8}
          sticky="always"
          updatePositionStrategy="always"
          onPointerDownOutside={() => dismissNotice(node)}
          onOpenAutoFocus={prevent}
          onCloseAutoFocus={prevent}
          className="floating nokey z-30 max-w-[min(22rem,calc(100vw-1rem))] text-sm outline-none"
        >
          <Progress node={node} opener={button} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
