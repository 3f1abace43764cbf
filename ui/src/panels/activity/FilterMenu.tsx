// One filter: a button that names its value, and the menu of values.

import clsx from "clsx";
import { Check, ChevronDown } from "lucide-react";
import { DropdownMenu } from "radix-ui";
import { Button } from "../../kit/Button";
import { t } from "../../locales";

type Options<Value> = [value: Value, text: string][];

interface FilterProps<Value> {
  name: string;
  value?: Value;
  textOf(value: Value): string;
  /** Called only while the menu is open. */
  values(): Value[];
  onChange(value?: Value): void;
}

export function FilterMenu<Value extends string>(props: FilterProps<Value>) {
  const { name, value, textOf } = props;
  const text = value && textOf(value);
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger asChild>
        <Button
          small
          look="quiet"
          aria-label={t("activity.filter.chosen", { name, value: text ?? t("activity.filter.any") })}
          className={clsx("min-w-0 shrink!", text && "bg-match text-ink!")}
        >
          <span dir="auto" className="truncate">
            {text ?? name}
          </span>
          <ChevronDown size={12} />
        </Button>
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal>
        <DropdownMenu.Content
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="nokey floating z-40 max-h-(--radix-dropdown-menu-content-available-height) max-w-80 min-w-44 overflow-y-auto p-1 outline-none"
        >
          <Items {...props} />
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  );
}

function Items<Value extends string>({ value, textOf, values, onChange }: FilterProps<Value>) {
  const options: Options<Value> = values().map((it) => [it, textOf(it)]);
  return (
    <DropdownMenu.RadioGroup
      value={value ?? ""}
      onValueChange={(chosen) => onChange(options.find(([it]) => it === chosen)?.[0])}
    >
      {[["", t("activity.filter.any")] as const, ...options].map(([option, text]) => (
        <DropdownMenu.RadioItem key={option} value={option} className="option">
          <span dir="auto" className="flex-1 truncate">
            {text}
          </span>
          <DropdownMenu.ItemIndicator>
            <Check size={14} className="text-accent" />
          </DropdownMenu.ItemIndicator>
        </DropdownMenu.RadioItem>
      ))}
    </DropdownMenu.RadioGroup>
  );
}
