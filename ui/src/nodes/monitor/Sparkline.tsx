// The numbers in a plugin's recent titles, as a line.

import { t } from "../../locales";
import { linePoints } from "./line";

export function Sparkline({ values }: { values: number[] }) {
  const points = linePoints(values);
  const label = t("monitors.history", { count: values.length, min: Math.min(...values), max: Math.max(...values) });
  return (
    <svg
      data-sparkline
      role="img"
      aria-label={label}
      viewBox="0 0 100 100"
      preserveAspectRatio="none"
      className="-mt-1 block h-9 w-full text-monitor"
    >
      <title>{label}</title>
      <polygon points={`0,100 ${points} 100,100`} fill="currentColor" opacity={0.1} />
      <polyline
        points={points}
        fill="none"
        stroke="currentColor"
        strokeWidth={1.5}
        strokeLinejoin="round"
        vectorEffect="non-scaling-stroke"
      />
    </svg>
  );
}
