// Every stored conversation without its messages, and which one each chat shows.

import { create } from "zustand";
import {
  type ApiError,
  type CoreEvent,
  core,
  type NodeId,
  type Session,
  type SessionId,
  toApiError,
} from "../../../ipc";
import { watchEvents } from "../../../ipc/events";

interface Sessions {
  /** Absent until they are loaded. */
  all?: ReadonlyMap<SessionId, Session>;
  error?: ApiError;
  /** One that is being read in place of the agent's current one: a subagent's, or an earlier one. */
  visited: ReadonlyMap<NodeId, SessionId>;
}

export const useSessions = create<Sessions>(() => ({ visited: new Map() }));

function applyToSessions(all: ReadonlyMap<SessionId, Session>, event: CoreEvent) {
  if (event.type === "session_removed") {
    return new Map([...all].filter(([id, { parent }]) => id !== event.id && parent !== event.id));
  }
  if (event.type !== "session") return all;
  const { session } = event;
  const next = new Map(all);
  for (const other of all.values()) {
    if (session.current && other.current && other.node === session.node)
      next.set(other.id, { ...other, current: false });
  }
  return next.set(session.id, session);
}

/** The events that have come since the list was asked for. */
let held: CoreEvent[] | undefined;

export async function loadSessions() {
  const mine: CoreEvent[] = (held = []);
  try {
    const listed = await core.call("sessions_list", {});
    const all: ReadonlyMap<SessionId, Session> = new Map(listed.map((session) => [session.id, session]));
    if (held === mine) useSessions.setState({ all: mine.reduce(applyToSessions, all), error: undefined });
  } catch (error) {
    if (held === mine) useSessions.setState({ error: toApiError(error) });
  }
  if (held === mine) held = undefined;
}

watchEvents((event) => {
  // Undoing an agent's removal brings back its current conversation.
  const hasAgentReturned = event?.type === "chat_status" && lacksCurrent(event.status.node);
  if (!event || hasAgentReturned) return void loadSessions();
  if (event.type !== "session" && event.type !== "session_removed") return;
  held?.push(event);
  const { all } = useSessions.getState();
  if (event.type === "session" && event.session.current && !all?.get(event.session.id)?.current) {
    visit(event.session.node, undefined);
  }
  if (all) useSessions.setState({ all: applyToSessions(all, event) });
});

function lacksCurrent(node: NodeId) {
  const own = [...(useSessions.getState().all?.values() ?? [])].filter((session) => session.node === node);
  return own.length > 0 && !own.some(({ current }) => current);
}

/** With no session, the chat returns to its current one. */
export function visit(node: NodeId, session: SessionId | undefined) {
  const visited = new Map(useSessions.getState().visited);
  if (session) visited.set(node, session);
  else visited.delete(node);
  useSessions.setState({ visited });
}

export const currentSession = ({ all }: Sessions, node: NodeId) =>
  [...(all?.values() ?? [])].find((session) => session.current && session.node === node);

function shownSession(state: Sessions, node: NodeId) {
  const id = state.visited.get(node);
  return (id && state.all?.get(id)) || currentSession(state, node);
}

/** The one that the agent's next message goes to. It has none before its first. */
export const useCurrentSession = (node: NodeId) => useSessions((state) => currentSession(state, node));

export const useShownSession = (node: NodeId) => useSessions((state) => shownSession(state, node));
