// Lays a form's fields out in wrapping rows, groups, accordions and tabs.

import { ChevronRight, Info } from "lucide-react";
import { Tabs } from "radix-ui";
import { useEffect, useId, useRef, useState } from "react";
import type { PluginField, PluginForm } from "../../../ipc";
import { t } from "../../../locales";
import { TAB } from "../tabs";
import { Control } from "./Control";
import { type Edits, inputsOf, keepsSecret, valueOf } from "./form";

export interface Problem {
  key: string;
  message: string;
}

interface FormState {
  form: PluginForm;
  edits: Edits;
  problem?: Problem;
  edit(key: string, value: string | null): void;
}

interface FieldProps {
  field: PluginField;
  state: FormState;
}

export const Fields = ({ fields, state }: { fields: PluginField[]; state: FormState }) => (
  <div className="-mx-1.5 flex flex-wrap gap-y-3">
    {fields.map(
      (field, index) =>
        field.type !== "hidden" && (
          <div key={index} style={{ width: `${field.width || 100}%` }} className="min-w-32 px-1.5 phone:w-full!">
            <ByKind field={field} state={state} />
          </div>
        ),
    )}
  </div>
);

function ByKind({ field, state }: FieldProps) {
  const { type, label, description } = field;
  switch (type) {
    case "separator":
      return <hr />;
    case "info":
      return (
        <div className="flex gap-2 rounded-md bg-hover p-2 text-sm wrap-anywhere select-text">
          <Info size={14} className="mt-0.5 text-muted" />
          <p>
            {label} <span className="text-muted">{description ?? field.help ?? field.default}</span>
          </p>
        </div>
      );
    case "group":
      return (
        <fieldset className="min-w-0 rounded-md border p-3 pt-2">
          <legend className="-ms-1 px-1 font-medium empty:hidden">{label}</legend>
          <Inside field={field} state={state} />
        </fieldset>
      );
    case "accordion":
      return <Accordion field={field} state={state} />;
    case "tabs":
      return <TabSet field={field} state={state} />;
    default:
      return <Input field={field} state={state} />;
  }
}

const Inside = ({ field: { description, fields }, state }: FieldProps) => (
  <>
    {description && <p className="mb-2 text-sm text-faint">{description}</p>}
    <Fields fields={fields} state={state} />
  </>
);

/** Which of the `parts` is shown. A new problem shows the one that holds it. */
function useShown(parts: PluginField[], problem: Problem | undefined, first: number | undefined) {
  const holder = parts.findIndex(({ fields }) => inputsOf(fields).some(({ key }) => key === problem?.key));
  const [shown, show] = useState(first);
  const [seen, setSeen] = useState<Problem>();
  if (problem !== seen) {
    setSeen(problem);
    if (holder >= 0) show(holder);
  }
  return [shown, show] as const;
}

function Accordion({ field, state }: FieldProps) {
  const [shown, show] = useShown([field], state.problem, undefined);
  const isOpen = shown === 0;
  return (
    <div className="rounded-md border">
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => show(isOpen ? undefined : 0)}
        className="flex h-8 w-full items-center gap-1.5 rounded-md px-2 text-start font-medium hover:bg-hover"
      >
        <ChevronRight size={14} className={isOpen ? "rotate-90 text-faint" : "text-faint"} />
        {field.label}
      </button>
      {isOpen && (
        <div className="p-3 pt-1">
          <Inside field={field} state={state} />
        </div>
      )}
    </div>
  );
}

function TabSet({ field: { label, fields: tabs }, state }: FieldProps) {
  const [shown, show] = useShown(tabs, state.problem, 0);
  return (
    <Tabs.Root value={`${shown}`} onValueChange={(tab) => show(Number(tab))}>
      <Tabs.List aria-label={label} className="mb-3 flex flex-wrap gap-x-4 border-b">
        {tabs.map((tab, index) => (
          <Tabs.Trigger key={index} value={`${index}`} className={TAB}>
            {tab.label}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {tabs.map((tab, index) => (
        <Tabs.Content key={index} value={`${index}`} tabIndex={-1} className="outline-none">
          <Inside field={tab} state={state} />
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
}

function Input({ field, state: { form, edits, problem: anyProblem, edit } }: FieldProps) {
  const { key, type, label, required, description, help } = field;
  const id = useId();
  const element = useRef<HTMLDivElement>(null);
  const problem = anyProblem?.key === key ? anyProblem : undefined;
  const focus = () => element.current?.querySelector<HTMLElement>("[name]")?.focus();
  useEffect(() => void (problem && focus()), [problem]);

  const value = valueOf(field, form, edits);
  const isSecret = type === "password";
  const isKept = keepsSecret(field, form, edits);
  const usual = field.default ?? (type === "checkbox" && value === "false" ? value : "");
  const undo = isSecret ? "forget" : "reset";
  return (
    <div ref={element} data-field={key} className="grid grid-cols-[minmax(0,max-content)_1fr] items-center gap-y-1">
      <label id={`${id}-label`} htmlFor={id} title={label} className="truncate text-sm font-medium text-muted">
        {label}
        {required && (
          <span aria-hidden title={t("plugins.settings.required")} className="ms-0.5 text-danger">
            *
          </span>
        )}
      </label>
      <div className="col-span-2 row-start-2 flex min-h-8 items-center gap-2">
        <Control
          field={isKept ? { ...field, placeholder: t("plugins.settings.kept") } : field}
          value={value}
          onChange={(next) => edit(key, next === "" && !isSecret && !field.default ? null : next)}
          shared={{
            id,
            name: key,
            disabled: isSecret && form.keyring_problem !== undefined,
            "aria-labelledby": `${id}-label`,
            "aria-describedby": `${id}-notes`,
            "aria-invalid": problem !== undefined,
            "aria-required": required,
          }}
        />
        {field.unit && <span className="shrink-0 text-sm text-muted">{field.unit}</span>}
      </div>
      {(isSecret ? isKept : value !== usual) && (
        <button
          type="button"
          aria-label={t(`plugins.settings.${undo}Field`, { label })}
          onClick={() => (edit(key, null), focus())}
          className="col-start-2 row-start-1 ms-1 justify-self-start rounded-sm px-1 text-xs text-accent hover:underline"
        >
          {t(`plugins.settings.${undo}`)}
        </button>
      )}
      <div id={`${id}-notes`} className="col-span-2 text-sm wrap-anywhere text-faint empty:hidden">
        {problem && (
          <p role="alert" className="text-danger">
            <bdi>{problem.message}</bdi>
          </p>
        )}
        {description && description !== label && <p>{description}</p>}
        {help && <p className="select-text">{help}</p>}
      </div>
    </div>
  );
}
