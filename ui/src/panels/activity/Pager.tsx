// Moves between the parts of a text that is too long to draw at once.

import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, type LucideIcon } from "lucide-react";
import { IconButton } from "../../kit/Button";
import { t } from "../../locales";

export function Pager({ part, total, onPart }: { part: number; total: number; onPart(part: number): void }) {
  if (total < 2) return null;
  const step = (name: "first" | "previous" | "next" | "last", icon: LucideIcon, to: number) => {
    const isPossible = to !== part && to >= 0 && to < total;
    // A button that became `disabled` would drop the keyboard.
    return (
      <IconButton
        small
        icon={icon}
        label={t(`activity.pages.${name}`)}
        aria-disabled={!isPossible}
        onClick={() => isPossible && onPart(to)}
      />
    );
  };
  return (
    <div className="flex items-center text-xs whitespace-nowrap text-faint tabular-nums *:aria-disabled:opacity-40">
      {step("first", ChevronFirst, 0)}
      {step("previous", ChevronLeft, part - 1)}
      {t("activity.pages.position", { position: part + 1, total })}
      {step("next", ChevronRight, part + 1)}
      {step("last", ChevronLast, total - 1)}
    </div>
  );
}
