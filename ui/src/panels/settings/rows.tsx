// The rows of a page: a setting's name and hint, and its control.

import { createContext, type ReactNode, use, useState } from "react";
import { Button } from "../../kit/Button";
import { Choice } from "../../kit/Choice";
import { ErrorText } from "../../kit/notices";
import { attempt } from "../../kit/toasts";
import { useSubmit } from "../../kit/useSubmit";
import { t } from "../../locales";

/** Opens another dialog, and afterwards comes back to the button of this name. */
export const Visit = createContext<(open: () => unknown, button: string) => void>((open) => attempt(open()));

interface Named {
  name: string;
  hint?: string;
}

export const Row = ({ name, hint, children, below }: Named & { children: ReactNode; below?: ReactNode }) => (
  <div data-setting={name} className="flex flex-col gap-1 py-3">
    <div className="flex min-h-8 flex-wrap items-center gap-x-4 gap-y-2">
      <div className="min-w-40 flex-1 wrap-anywhere">
        <p className="font-medium">{name}</p>
        {hint && <p className="text-sm text-muted">{hint}</p>}
      </div>
      {children}
    </div>
    {below}
  </div>
);

interface ChoiceRowProps<Value> extends Named {
  value: Value;
  options: [Value, string][];
  save(value: Value): Promise<unknown>;
}

export const ChoiceRow = <Value extends string>({ name, hint, value, options, save }: ChoiceRowProps<Value>) => (
  <Row name={name} hint={hint}>
    <Choice label={name} value={value} options={options} onChange={(chosen) => attempt(save(chosen))} />
  </Row>
);

/** For what has a dialog of its own. */
export function DialogRow({ name, hint, open }: Named & { open(): unknown }) {
  const [visit, label] = [use(Visit), t("settings.changeNamed", { name })];
  return (
    <Row name={name} hint={hint}>
      <Button aria-label={label} aria-haspopup="dialog" onClick={() => visit(open, label)}>
        {t("settings.change")}
      </Button>
    </Row>
  );
}

interface TextRowProps extends Named {
  value: string;
  example?: string;
  isNumber?: boolean;
  save(text: string): Promise<unknown>;
}

/** Saves on Enter, and on leaving the field. */
export function TextRow({ name, hint, value, example, isNumber, save }: TextRowProps) {
  const [typed, setTyped] = useState<string>();
  const { submit, error, clearError } = useSubmit(async (text: string) => {
    if (isNumber && !/^\d{1,15}$/.test(text.trim())) throw new Error(t("settings.wholeNumber"));
    await save(text.trim());
  });
  const [saved, setSaved] = useState(value);
  if (saved !== value) {
    setSaved(value);
    setTyped(undefined);
  }
  const finish = () => typed !== undefined && typed !== value && submit(typed);
  return (
    <Row name={name} hint={hint} below={<ErrorText error={error} />}>
      <input
        dir="ltr"
        aria-label={name}
        aria-invalid={error !== undefined}
        inputMode={isNumber ? "numeric" : "url"}
        spellCheck={false}
        autoComplete="off"
        placeholder={example}
        value={typed ?? value}
        onChange={({ target }) => (clearError(), setTyped(target.value))}
        onBlur={finish}
        onKeyDown={({ key }) => key === "Enter" && finish()}
        className={isNumber ? "field w-24! text-end tabular-nums" : "field w-52! font-mono text-sm"}
      />
    </Row>
  );
}
