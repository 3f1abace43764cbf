// Paints the whole canvas as plain shapes, for the minimap and for a view from too far away to give each node an element.

import type { Viewport } from "../../ipc";
import { useCore } from "../../ipc/store";
import { onThemeChange, token } from "../../kit/theme";
import { type Box, center } from "../geometry";
import { boxOf, useView } from "../view";

/** The same as those of the kinds' icons. */
const COLOURS = {
  terminal: "terminal",
  agent: "agent",
  file: "file",
  specification: "specification",
  note: "note",
  schedule: "schedule",
  monitor: "monitor",
};
/** A narrower group goes without its name. */
const NAMED_WIDTH = 48;

export function paint(element: HTMLCanvasElement, { x, y, zoom }: Viewport, { isDetailed = false } = {}) {
  const pen = element.getContext("2d");
  if (!pen) return;
  const [width, height] = [element.clientWidth, element.clientHeight].map((it) => Math.round(it * devicePixelRatio));
  if (element.width !== width || element.height !== height) Object.assign(element, { width, height });
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, element.clientWidth, element.clientHeight);

  const colours = new Map<string, string>();
  const colour = (name: string) => colours.get(name) ?? colours.set(name, token(`--color-${name}`)).get(name)!;
  const rect = (box: Box) =>
    [box.x * zoom + x, box.y * zoom + y, Math.max(1, box.width * zoom), Math.max(1, box.height * zoom)] as const;
  const { nodes, groups, selectedGroups } = useView.getState();
  const mirror = useCore.getState();

  pen.font = `500 11px ${token("--font-sans")}`;
  for (const group of groups) {
    const [left, top, across] = rect(group);
    pen.fillStyle = colour(selectedGroups.has(group.id) ? "selection" : "hover");
    pen.fillRect(...rect(group));
    if (!isDetailed || across < NAMED_WIDTH) continue;
    pen.fillStyle = colour("muted");
    const fitting = Math.floor((group.label.length * across) / pen.measureText(group.label).width);
    pen.fillText(
      fitting < group.label.length ? `${group.label.slice(0, Math.max(1, fitting - 2))}…` : group.label,
      left,
      top - 4,
    );
  }

  if (isDetailed) {
    const middles = new Map(nodes.map((node) => [node.id, center(boxOf(node))]));
    pen.strokeStyle = colour("wire");
    for (const { a, b } of mirror.connections.values()) {
      const [from, to] = [middles.get(a), middles.get(b)];
      if (!from || !to) continue;
      pen.beginPath();
      pen.moveTo(from.x * zoom + x, from.y * zoom + y);
      pen.lineTo(to.x * zoom + x, to.y * zoom + y);
      pen.stroke();
    }
  }

  for (const node of nodes) {
    const kind = mirror.nodes.get(node.id)?.kind;
    if (!kind) continue;
    pen.globalAlpha = node.selected ? 1 : 0.6;
    pen.fillStyle = colour(node.selected ? "accent" : COLOURS[kind]);
    pen.fillRect(...rect(boxOf(node)));
  }
  pen.globalAlpha = 1;
}

/** Calls `draw` in the next frame, and then at most once a frame when the picture is out of date. */
export function keepPainted(draw: () => void) {
  let frame: number | undefined;
  function redraw() {
    frame ??= requestAnimationFrame(() => {
      frame = undefined;
      draw();
    });
  }
  const stops = [
    useView.subscribe(
      (now, before) =>
        (now.nodes !== before.nodes || now.groups !== before.groups || now.selectedGroups !== before.selectedGroups) &&
        redraw(),
    ),
    useCore.subscribe((now, before) => now.connections !== before.connections && redraw()),
    onThemeChange(redraw),
    () => frame !== undefined && cancelAnimationFrame(frame),
  ];
  redraw();
  return { redraw, stop: () => stops.forEach((stop) => stop()) };
}
