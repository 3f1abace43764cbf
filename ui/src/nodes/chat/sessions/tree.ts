// Arranges conversations as trees: a branch under the one it left, a subagent's under the one that gave the task.

import type { Session, SessionId } from "../../../ipc";

export interface Branch {
  session: Session;
  /** The oldest come first. */
  children: Branch[];
}

export const flatten = (branches: Branch[], depth = 0): { session: Session; depth: number }[] =>
  branches.flatMap(({ session, children }) => [{ session, depth }, ...flatten(children, depth + 1)]);

const lastUse = ({ session, children }: Branch): number =>
  Math.max(Date.parse(session.updated_at), ...children.map(lastUse));

/** The tree that was used last comes first. One whose origin is not among `sessions` is a root. */
export function toTrees(sessions: Iterable<Session>): Branch[] {
  const byAge = [...sessions].toSorted((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
  const branches = new Map(byAge.map((session): [SessionId, Branch] => [session.id, { session, children: [] }]));
  const roots: Branch[] = [];
  for (const branch of branches.values()) {
    const origin = branch.session.parent ?? branch.session.forked_from?.session;
    ((origin && branches.get(origin)?.children) || roots).push(branch);
  }
  const used = new Map(roots.map((root) => [root, lastUse(root)]));
  return roots.toSorted((a, b) => used.get(b)! - used.get(a)!);
}

/** The tree that a conversation is in, without subagents. */
export function familyOf(of: Session, all: Iterable<Session>): Branch | undefined {
  const trees = toTrees([...all].filter(({ node, parent }) => node === of.node && !parent));
  return trees.find((tree) => flatten([tree]).some(({ session }) => session.id === of.id));
}
