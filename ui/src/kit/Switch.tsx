// A setting that is on or off, with its name beside it.

import { Switch as Radix } from "radix-ui";

interface SwitchProps {
  /** For a label elsewhere. */
  id?: string;
  label: string;
  /** For a row that already says what it is about. */
  hidesLabel?: boolean;
  isOn: boolean;
  disabled?: boolean;
  onChange(isOn: boolean): void;
}

export function Switch({ id, label, hidesLabel, isOn, disabled, onChange }: SwitchProps) {
  return (
    <label className="flex items-center justify-between gap-2 font-medium has-disabled:opacity-50">
      {!hidesLabel && label}
      <Radix.Root
        id={id}
        aria-label={label}
        title={hidesLabel ? label : undefined}
        checked={isOn}
        disabled={disabled}
        onCheckedChange={onChange}
        className="h-4.5 w-8 shrink-0 rounded-full bg-line-strong p-0.5 outline-offset-2 aria-checked:bg-accent-fill"
      >
        <Radix.Thumb className="block size-3.5 rounded-full bg-on-fill transition-transform data-[state=checked]:translate-x-3.5 rtl:data-[state=checked]:-translate-x-3.5" />
      </Radix.Root>
    </label>
  );
}
