// The UI's copy of the core's state, and how events keep it true.

import type {
  AgentActivity,
  AgentStatus,
  Alert,
  ApiError,
  Approval,
  ChatStatus,
  Connection,
  CoreEvent,
  Group,
  GroupId,
  Message,
  MonitorNotice,
  Node,
  NodeId,
  PtyStatus,
  ScheduleStatus,
  Settings,
} from "./generated";
import { type EventSink, toApiError } from "./transport";

export interface Mirror {
  nodes: ReadonlyMap<NodeId, Node>;
  connections: ReadonlyMap<string, Connection>;
  groups: ReadonlyMap<GroupId, Group>;
  ptys: ReadonlyMap<NodeId, PtyStatus>;
  activity: ReadonlyMap<NodeId, AgentActivity>;
  agents: ReadonlyMap<NodeId, AgentStatus>;
  chats: ReadonlyMap<NodeId, ChatStatus>;
  /** Those that are pending or unconfirmed, oldest first. A removed agent's stay, for when that is undone. */
  unsettled: ReadonlyMap<string, Message>;
  approvals: ReadonlyMap<string, Approval>;
  alerts: ReadonlyMap<string, Alert>;
  schedules: ReadonlyMap<NodeId, ScheduleStatus>;
  /** Changes of title that the human has yet to dismiss, oldest first. */
  monitorNotices: readonly MonitorNotice[];
  settings: Settings;
}

function patch<T>(map: ReadonlyMap<string, T>, changed: [string, T][], removed: string[] = []): ReadonlyMap<string, T> {
  if (changed.length + removed.length === 0) return map;
  const next = new Map(map);
  // A batch may remove an id and add it again.
  for (const id of removed) next.delete(id);
  for (const [id, value] of changed) next.set(id, value);
  return next;
}

export const byId = <T extends { id: string }>(items: T[]) => items.map((item): [string, T] => [item.id, item]);
export const byNode = <T extends { node: NodeId }>(items: T[]) => items.map((item): [string, T] => [item.node, item]);

/** The part of the mirror that an event changes. */
export function reduce(mirror: Mirror, event: CoreEvent): Partial<Mirror> {
  switch (event.type) {
    case "canvas": {
      const { nodes, connections, groups = [], removed_nodes, removed_connections, removed_groups } = event.diff;
      return {
        nodes: patch(mirror.nodes, byId(nodes), removed_nodes),
        connections: patch(mirror.connections, byId(connections), removed_connections),
        groups: patch(mirror.groups, byId(groups), removed_groups),
        ptys: patch(mirror.ptys, [], removed_nodes),
        activity: patch(mirror.activity, [], removed_nodes),
        agents: patch(mirror.agents, [], removed_nodes),
        chats: patch(mirror.chats, [], removed_nodes),
        schedules: patch(mirror.schedules, [], removed_nodes),
      };
    }
    case "pty":
      return { ptys: patch(mirror.ptys, byNode([event.status])) };
    case "agent":
      return { activity: patch(mirror.activity, byNode([event.activity])) };
    case "agent_status":
      return { agents: patch(mirror.agents, byNode([event.status])) };
    case "chat_status":
      return { chats: patch(mirror.chats, byNode([event.status])) };
    case "message": {
      const { message } = event;
      const isSettled = ["delivered", "rejected", "cancelled"].includes(message.status);
      return {
        unsettled: isSettled ? patch(mirror.unsettled, [], [message.id]) : patch(mirror.unsettled, byId([message])),
      };
    }
    case "schedule":
      return { schedules: patch(mirror.schedules, byNode([event.status])) };
    case "monitor_notices":
      return { monitorNotices: event.notices };
    case "approval":
      return { approvals: patch(mirror.approvals, byId([event.approval])) };
    case "approval_ended":
      return { approvals: patch(mirror.approvals, [], [event.id]) };
    case "alert":
      return { alerts: patch(mirror.alerts, byId([event.alert])) };
    case "alert_ended":
      return { alerts: patch(mirror.alerts, [], [event.id]) };
    case "settings":
      return { settings: event.settings };
    default:
      return {};
  }
}

interface Follower<State> {
  load(): Promise<State>;
  loaded(state: State): void;
  apply(event: CoreEvent): void;
  failed(error: ApiError): void;
}

const RELOAD_RETRY_MS = 2000;

/** Loads afresh on a `hello` or a gap, and holds back the events that arrive meanwhile. */
export function followEvents<State>({ load, loaded, apply, failed }: Follower<State>): EventSink {
  let seq: number | undefined;
  let held: CoreEvent[] | undefined;

  async function reload() {
    const mine: CoreEvent[] = (held = []);
    try {
      const state = await load();
      if (held !== mine) return;
      held = undefined;
      loaded(state);
      mine.forEach((event) => apply(event));
    } catch (error) {
      if (held !== mine) return;
      failed(toApiError(error));
      setTimeout(() => held === mine && reload(), RELOAD_RETRY_MS);
    }
  }

  return {
    event(event) {
      if (event.type === "hello" || event.seq - 1 !== seq) void reload();
      seq = event.seq;
      if (held) held.push(event);
      else apply(event);
    },
    dropped(error) {
      seq = held = undefined;
      failed(error);
    },
  };
}
