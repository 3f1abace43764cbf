// Comments on lines, kept until they are sent to their agent as one message.

import { core, type DiffLine, type NodeId } from "../../ipc";
import { createMapStore } from "../../kit/mapStore";
import { t } from "../../locales";
import { unmarked } from "../../locales/bidi";

export interface Place {
  path: string;
  line: DiffLine;
}

export interface Comment extends Place {
  text: string;
}

const NONE: Comment[] = [];
const useAll = createMapStore<Comment[]>();

export const useComments = (agent: NodeId) => useAll((all) => all.get(agent) ?? NONE);

/** The same line is found again in another diff of its file, as after staging. */
export const keyOf = ({ path, line }: Place) => JSON.stringify([path, line.new ?? -(line.old ?? 0), line.text]);

export const describePlace = ({ path, line }: Place) =>
  line.new === undefined
    ? unmarked(t("changes.comments.removedPlace", { path, line: line.old }))
    : unmarked(t("changes.comments.place", { path, line: line.new }));

const numberOf = ({ line }: Place) => line.new ?? line.old ?? 0;

/** Blank text removes the comment. */
export function setComment(agent: NodeId, place: Place, text: string) {
  const others = (useAll.get(agent) ?? NONE).filter((it) => keyOf(it) !== keyOf(place));
  const all = text.trim() ? [...others, { ...place, text: text.trim() }] : others;
  useAll.set(
    agent,
    all.sort((a, b) => a.path.localeCompare(b.path) || numberOf(a) - numberOf(b)),
  );
}

/** A file's name or line must not pass for keys, or for another line of the message. */
const inert = (text: string) => text.replace(/(?!\t)\p{Cc}/gu, "\ufffd");

export async function sendComments(node: NodeId) {
  const sent = useAll.get(node) ?? NONE;
  const parts = sent.map((it) => `${inert(describePlace(it))}\n> ${inert(it.line.text.trimEnd())}\n${it.text}`);
  await core.call("messages_send", { node, text: [unmarked(t("changes.comments.heading")), ...parts].join("\n\n") });
  useAll.set(
    node,
    useAll.get(node)?.filter((it) => !sent.includes(it)),
  );
}
