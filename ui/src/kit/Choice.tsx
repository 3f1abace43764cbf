// One of a few options, side by side.

import { RadioGroup } from "radix-ui";

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: [value: Value, text: string][];
  onChange(value: Value): void;
}

export function Choice<Value extends string>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <RadioGroup.Root
      aria-label={label}
      value={value}
      onValueChange={(chosen) => onChange(chosen as Value)}
      className="flex h-8 w-fit shrink-0 gap-0.5 rounded-md border border-line-strong p-0.5 text-sm"
    >
      {options.map(([option, text]) => (
        <RadioGroup.Item
          key={option}
          value={option}
          className="rounded-sm px-2 text-muted hover:text-ink data-[state=checked]:bg-hover data-[state=checked]:font-medium data-[state=checked]:text-ink"
        >
          {text}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
