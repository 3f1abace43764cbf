// A conversation's messages, of which only those in view are in the page.

import { ArrowDown } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { watchEvents } from "../../../ipc/events";
import { useCore } from "../../../ipc/store";
import { Button } from "../../../kit/Button";
import { t } from "../../../locales";
import { focusFrame } from "../../focus";
import { Follower } from "./follower";
import { handsBackKeyboard } from "./handBack";
import { GUESSED_HEIGHT, Message } from "./Message";
import { isHumansCommand } from "./messages";
import { useReading } from "./readings";
import { useKeptRows } from "./useKeptRows";

/** `children` come after the last message. */
export function MessageList({ length, children }: { length: number; children: ReactNode }) {
  const reading = useReading();
  const { id, node } = reading;
  const [follower] = useState(() => new Follower(reading));
  const view = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const tail = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => follower.attach(view.current!, list.current!, tail.current!), [follower]);
  const kept = useKeptRows(view);
  const rows = useMemo(() => ({ length }), [length]);

  // Whoever sends something wants to see it.
  useEffect(
    () =>
      watchEvents((event) => {
        const sent = event?.type === "message" && event.message;
        const ran = event?.type === "chat" && event.message;
        if (sent && sent.to === node && sent.origin === "human" && sent.status === "queued") follower.toEnd();
        if (ran && ran.session === id && ran.revision === 1 && isHumansCommand(ran)) follower.toEnd();
      }),
    [follower, id, node],
  );

  function onKeyDown(event: KeyboardEvent) {
    const { key, target } = event;
    // A message's menu is outside the list, though its keys come here.
    if (!(target instanceof Element) || !view.current!.contains(target) || target.matches("input, pre")) return;
    if (key === "Home") follower.toStart();
    else if (key === "End") follower.toEnd();
    else if (key === "Escape") focusFrame(node);
    else return;
    event.preventDefault();
  }

  function jump() {
    follower.toEnd();
    view.current!.focus({ preventScroll: true });
  }

  return (
    <div ref={handsBackKeyboard} className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={view}
        data-conversation
        data-pane
        role="log"
        // Scrolling adds messages to the page too, which are no news. The node's status says when a turn ends.
        aria-live="off"
        aria-label={t("conversation.name")}
        tabIndex={0}
        onKeyDown={onKeyDown}
        className="min-h-0 flex-1 basis-0 overflow-x-clip overflow-y-auto overscroll-contain [overflow-anchor:none]"
      >
        <Virtualizer
          ref={list}
          data={rows}
          itemSize={GUESSED_HEIGHT}
          bufferSize={400}
          keepMounted={[...new Set([...kept, length - 1])].filter((index) => index >= 0 && index < length)}
          onResize={follower.resized}
        >
          {(_, index) => <Message key={index} index={index} isLast={index === length - 1} />}
        </Virtualizer>
        <div ref={tail}>{children}</div>
      </div>
      <Jump follower={follower} onClick={jump} />
    </div>
  );
}

function Jump({ follower: { useIsAway }, onClick }: { follower: Follower; onClick(): void }) {
  const { node } = useReading();
  const isAway = useIsAway();
  const isNeeded = useCore(({ agents }) => agents.get(node)?.state === "needs_you");
  if (!isAway) return null;
  return (
    <div className="absolute end-7 bottom-2 flex rounded-md bg-raised">
      <Button data-jump small look={isNeeded ? "attention" : "plain"} icon={ArrowDown} onClick={onClick}>
        {t(`conversation.${isNeeded ? "jumpToNeed" : "jump"}`)}
      </Button>
    </div>
  );
}
