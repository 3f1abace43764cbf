// Draws a wire's curve, with a plug at each end.

import clsx from "clsx";
import type { Route } from "../geometry";

export function Cable({ route, className, isDashed }: { route: Route; className: string; isDashed?: boolean }) {
  return (
    <g className={clsx("fill-current", className)}>
      <path d={route.path} fill="none" stroke="transparent" strokeWidth={20} />
      <path d={route.path} fill="none" stroke="currentColor" className={clsx("cable", isDashed && "dashed")} />
      <circle cx={route.start.x} cy={route.start.y} r={4} />
      <circle cx={route.end.x} cy={route.end.y} r={4} />
    </g>
  );
}
