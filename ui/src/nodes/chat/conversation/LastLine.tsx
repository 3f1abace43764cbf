// What a chat's card says from far away. It changes with each step, and not with each word.

import { useEffect, useState } from "react";
import { type ChatMessage, core, type NodeId, type Session } from "../../../ipc";
import { watchEvents } from "../../../ipc/events";
import { useCurrentSession } from "../sessions/store";
import { lastLineOf } from "./messages";

const MAX_CHARS = 200;

export function LastLine({ node }: { node: NodeId }) {
  const session = useCurrentSession(node);
  return session && <Line key={session.id} session={session} />;
}

function Line({ session: { id, title } }: { session: Session }) {
  const [line, setLine] = useState<string>();
  useEffect(() => {
    let newest = -1;
    function show(message: ChatMessage) {
      const text = lastLineOf(message);
      if (!text || message.index < newest) return;
      newest = message.index;
      setLine(text.slice(0, MAX_CHARS));
    }
    // If it fails, the title stays.
    const load = () =>
      core.call("sessions_messages", { id, limit: 2 }).then(
        (last) => last.forEach(show),
        () => {},
      );
    void load();
    return watchEvents((event) => {
      if (!event) void load();
      else if (event.type === "chat" && event.message.session === id) show(event.message);
    });
  }, [id]);
  return line ?? title;
}
