// Tidies the selection, or the whole canvas.

import type { Kind } from "../../ipc";
import { useCore } from "../../ipc/store";
import { bringIntoView } from "../camera";
import { freePlace } from "../geometry";
import { place } from "./boxes";
import { allItems, selectedItems, without } from "./selection";
import type { Link } from "./tidy";
import { everyItem, type Items, merge, shift, unitsOf } from "./units";

/** What starts work stands on the left, and what is worked on stands on the right. */
const COLUMNS: Kind[] = ["schedule", "agent", "terminal", "monitor", "specification", "file", "note"];

function links(): Link[] {
  const { nodes, connections } = useCore.getState();
  const column = (id: string) => COLUMNS.indexOf(nodes.get(id)?.kind ?? "note");
  return [...connections.values()].map(({ a, b }) => (column(a) <= column(b) ? [a, b] : [b, a]));
}

/** The selection, and the whole of every group that it has a part of. */
function widenedSelection(all: Items): Items {
  const unselected = without(all, selectedItems());
  const rest = new Set(everyItem(unselected));
  return merge(unitsOf(all).filter((unit) => everyItem(unit).some((item) => !rest.has(item))));
}

export async function tidyUp(scope: "selection" | "all") {
  const { tidy } = await import("./tidy");
  const all = allItems();
  const items = scope === "all" ? all : widenedSelection(all);
  if (everyItem(items).length === 0) return;
  const tidied = tidy(items, links());
  const free = freePlace(tidied.box, everyItem(without(all, items)));
  place(shift(tidied, { x: free.x - tidied.box.x, y: free.y - tidied.box.y }));
  bringIntoView(free);
}
