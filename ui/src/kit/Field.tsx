// A form's control under its name.

import { type ComponentProps, type ReactNode, useId } from "react";

export const Field = ({ label, children }: { label: string; children: ReactNode }) => (
  <label className="flex min-w-0 flex-col gap-1">
    <span className="text-sm font-medium text-muted">{label}</span>
    {children}
  </label>
);

interface TextFieldProps extends Omit<ComponentProps<"input">, "onChange"> {
  label: string;
  hint?: string;
  /** Takes the hint's place, and marks the field as wrong. */
  problem?: string;
  onChange(value: string): void;
}

/** For names, addresses and numbers, which nothing should correct. */
export function TextField({ label, hint, problem, onChange, ...input }: TextFieldProps) {
  const noteId = useId();
  const note = problem ?? hint;
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <Field label={label}>
        <input
          spellCheck={false}
          autoComplete="off"
          autoCapitalize="off"
          aria-invalid={problem !== undefined}
          aria-describedby={note && noteId}
          onChange={({ target }) => onChange(target.value)}
          className="field font-mono [font-variant-ligatures:none] placeholder:font-sans disabled:text-faint"
          {...input}
        />
      </Field>
      {note && (
        <p id={noteId} role={problem && "alert"} className={problem ? "text-sm text-danger" : "text-sm text-faint"}>
          {note}
        </p>
      )}
    </div>
  );
}
