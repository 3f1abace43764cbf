// Makes, renames and dissolves groups.

import { core, type Group, type GroupId } from "../../ipc";
import { useCore } from "../../ipc/store";
import { t } from "../../locales";
import { unmarked } from "../../locales/bidi";
import { bringIntoView } from "../camera";
import { apply } from "../edits";
import { grow, union } from "../geometry";
import { newId } from "../ids";
import { inOrder } from "../order";
import { useView } from "../view";
import { selectedItems, selectItems } from "./selection";
import { everyItem, GROUP_PADDING, unitsOf } from "./units";

/** Making a group and giving it its first name are one step to undo. */
let unnamed: GroupId | undefined;

function put(group: Group) {
  const gesture = unnamed === group.id ? group.id : undefined;
  return inOrder(() => core.call("canvas_apply", { changes: [{ op: "put_group", ...group }], gesture }));
}

function freeName() {
  const taken = new Set([...useCore.getState().groups.values()].map(({ label }) => label));
  let name: string = t("arrange.group.first");
  for (let number = 2; taken.has(name); number++) name = unmarked(t("arrange.group.numbered", { number }));
  return name;
}

export async function groupSelection() {
  const items = selectedItems();
  // The names of groups inside it need room too.
  const box = grow(union(everyItem(items)), GROUP_PADDING * (items.groups.length > 0 ? 1.5 : 1));
  const group = { id: newId("group"), label: freeName(), ...box };
  unnamed = group.id;
  await put(group);
  selectItems({ nodes: [], groups: [group] });
  startRenaming(group);
}

export function startRenaming(group: Group) {
  bringIntoView({ ...group, width: 1, height: 1 }, { isDrawn: true });
  useView.setState({ renamingGroup: group.id });
}

export async function finishRenaming(id: GroupId, label: string) {
  const group = useCore.getState().groups.get(id);
  useView.setState({ renamingGroup: undefined });
  const saved = group && label !== "" && label !== group.label && put({ ...group, label });
  unnamed = undefined;
  await saved;
}

/** The selected groups that are not inside another selected one. */
export function outerGroups(): Group[] {
  const { groups } = useCore.getState();
  return unitsOf({ ...selectedItems(), nodes: [] }).flatMap((unit) => groups.get(unit.groups[0]!.id) ?? []);
}

export const ungroup = (groups: Group[]) => apply(...groups.map(({ id }) => ({ op: "remove_group" as const, id })));
