// The actions that arrange the canvas.

import {
  AlignCenterHorizontal,
  AlignCenterVertical,
  AlignEndHorizontal,
  AlignEndVertical,
  AlignHorizontalSpaceBetween,
  AlignStartHorizontal,
  AlignStartVertical,
  AlignVerticalSpaceBetween,
  ArrowLeftToLine,
  ArrowRightToLine,
  Focus,
  Group,
  LayoutDashboard,
  Map as MapIcon,
  Pencil,
  Redo2,
  SquareDashedMousePointer,
  Trash2,
  Undo2,
  Ungroup,
} from "lucide-react";
import type { Action } from "../../kit/Menu";
import { isMac } from "../../kit/shortcuts";
import { t } from "../../locales";
import { fitBoxes } from "../camera";
import { removeNodes } from "../removal";
import { align, distribute } from "./align";
import { place } from "./boxes";
import { groupSelection, outerGroups, startRenaming, ungroup } from "./groups";
import { step } from "./history";
import { toggleMinimap, useIsMinimapShown } from "./Minimap";
import { selectAll, selectedItems, visit } from "./selection";
import { tidyUp } from "./tidying";
import { everyItem, unitsOf } from "./units";

export const historyActions = () =>
  ({
    undo: {
      id: "undo",
      label: t("arrange.undo.action"),
      icon: Undo2,
      shortcut: { code: "KeyZ", onCanvas: true },
      run: () => step("undo"),
    },
    redo: {
      id: "redo",
      label: t("arrange.redo.action"),
      icon: Redo2,
      shortcut: { code: "KeyZ", onCanvas: true, shift: true },
      alsoOn: [{ code: "KeyY", onCanvas: true }],
      run: () => step("redo"),
    },
  }) satisfies Record<string, Action>;

export const minimapAction = (): Action => ({
  id: "minimap",
  label: t("arrange.minimap"),
  icon: MapIcon,
  isChecked: useIsMinimapShown.getState(),
  run: toggleMinimap,
});

const ALIGNMENTS = [
  ["left", "x", 0, AlignStartVertical],
  ["centre", "x", 0.5, AlignCenterVertical],
  ["right", "x", 1, AlignEndVertical],
  ["top", "y", 0, AlignStartHorizontal],
  ["middle", "y", 0.5, AlignCenterHorizontal],
  ["bottom", "y", 1, AlignEndHorizontal],
] as const;

const DISTRIBUTIONS = [
  ["horizontally", "x", AlignHorizontalSpaceBetween],
  ["vertically", "y", AlignVerticalSpaceBetween],
] as const;

const selectedUnits = () => unitsOf(selectedItems());

/** How much is selected. A unit is a node on its own, or a group with what it holds. */
export interface Counts {
  nodes: number;
  units: number;
  /** Those among the units. */
  groups: number;
}

export function countSelection(): Counts {
  const items = selectedItems();
  const units = unitsOf(items);
  return { nodes: items.nodes.length, units: units.length, groups: units.filter((it) => it.groups.length > 0).length };
}

const when = (isOffered: boolean, ...actions: Action[]) => (isOffered ? actions : []);

/** The actions of the selection's toolbar, in its sections. */
export function selectionTools({ units, groups }: Counts): Action[][] {
  return [
    when(
      units > 1,
      ...ALIGNMENTS.map(([name, axis, part, icon]) => ({
        id: `align-${name}`,
        label: t(`arrange.align.${name}`),
        icon,
        run: () => place(align(selectedUnits(), axis, part)),
      })),
    ),
    when(
      units > 2,
      ...DISTRIBUTIONS.map(([name, axis, icon]) => ({
        id: `distribute-${name}`,
        label: t(`arrange.distribute.${name}`),
        icon,
        run: () => place(distribute(selectedUnits(), axis)),
      })),
    ),
    [
      ...when(units > 1 || groups > 0, {
        id: "tidy-selection",
        label: t("arrange.tidy.selection"),
        icon: LayoutDashboard,
        run: () => tidyUp("selection"),
      }),
      ...when(units > 1 || units > groups, {
        id: "group",
        label: t("arrange.group.make"),
        icon: Group,
        shortcut: { code: "KeyG", onCanvas: true },
        run: groupSelection,
      }),
      ...when(groups === 1, {
        id: "rename-group",
        label: t("arrange.group.rename"),
        icon: Pencil,
        shortcut: { code: "F2", bare: true },
        run: () => startRenaming(outerGroups()[0]!),
      }),
      ...when(groups > 0, {
        id: "ungroup",
        label: t("arrange.group.ungroup"),
        icon: Ungroup,
        shortcut: { code: "KeyG", onCanvas: true, shift: true },
        run: () => ungroup(outerGroups()),
      }),
    ],
  ].filter((section) => section.length > 0);
}

export function arrangeActions(counts = countSelection()): Action[] {
  return [
    ...Object.values(historyActions()),
    ...selectionTools(counts).flat(),
    ...when(counts.units > 0, {
      id: "fit-selection",
      label: t("arrange.fitSelection"),
      icon: Focus,
      shortcut: { code: "Digit2" },
      run: () => fitBoxes(everyItem(selectedItems())),
    }),
    // With nodes among the selection, their own action removes the groups too.
    ...when(counts.groups > 0 && counts.nodes === 0, {
      id: "remove",
      label: t("remove.fromCanvas"),
      icon: Trash2,
      shortcut: { code: isMac ? "Backspace" : "Delete", bare: true },
      run: () => removeNodes([]),
    }),
    {
      id: "select-all",
      label: t("arrange.selectAll"),
      icon: SquareDashedMousePointer,
      shortcut: { code: "KeyA", onCanvas: true },
      run: selectAll,
    },
    {
      id: "next-node",
      label: t("arrange.nextNode"),
      icon: ArrowRightToLine,
      shortcut: { code: "BracketRight" },
      run: () => visit(1),
    },
    {
      id: "previous-node",
      label: t("arrange.previousNode"),
      icon: ArrowLeftToLine,
      shortcut: { code: "BracketLeft" },
      run: () => visit(-1),
    },
    {
      id: "tidy",
      label: t("arrange.tidy.all"),
      icon: LayoutDashboard,
      // GTK keeps Ctrl+Shift+U for typing a character by its number.
      shortcut: { code: "KeyU", onCanvas: true },
      run: () => tidyUp("all"),
    },
    minimapAction(),
  ];
}

/** Whatever is selected, for the list of shortcuts. */
export const allArrangeActions = () => arrangeActions({ nodes: 3, units: 3, groups: 1 });
