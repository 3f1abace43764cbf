// The control for each kind of field. Every value is a string.

import clsx from "clsx";
import { Check, FolderOpen, X } from "lucide-react";
import { type ComponentProps, useCallback, useState } from "react";
import { core, desktop, type FieldKind, isDesktop, type PluginField } from "../../../ipc";
import { useCore } from "../../../ipc/store";
import { IconButton } from "../../../kit/Button";
import { absolutePath } from "../../../kit/paths";
import { Select } from "../../../kit/Select";
import { Switch } from "../../../kit/Switch";
import { attempt } from "../../../kit/toasts";
import { useQuery } from "../../../kit/useQuery";
import { t } from "../../../locales";
import { splitList } from "./form";

interface ControlProps {
  field: PluginField;
  value: string;
  onChange(value: string): void;
  /** What ties a control to its label and its notes. */
  shared: { id: string; name: string; disabled: boolean } & Pick<
    ComponentProps<"input">,
    "aria-labelledby" | "aria-describedby" | "aria-invalid" | "aria-required"
  >;
}

/** The browser's own controls show a value of any other shape as empty, so that one is edited as text. */
const NATIVE: Partial<Record<FieldKind, [type: string, shape?: RegExp]>> = {
  password: ["password"],
  number: ["number", /^(-?[\d.]+(e[-+]?\d+)?)?$/i],
  date: ["date", /^(\d{4}-\d\d-\d\d)?$/],
  time: ["time", /^(\d\d:\d\d(:\d\d)?)?$/],
  datetime: ["datetime-local", /^(\d{4}-\d\d-\d\dT\d\d:\d\d(:\d\d)?)?$/],
  url: ["url"],
  email: ["email"],
  phone: ["tel"],
};

export function Control(props: ControlProps) {
  const { field, value, onChange, shared } = props;
  const { type, label, choices, placeholder, min, max, step } = field;
  const bound = { ...shared, value, onChange: ({ target }: { target: { value: string } }) => onChange(target.value) };
  switch (type) {
    case "textarea":
      return (
        <textarea
          {...bound}
          rows={Math.min(field.rows ?? 3, 20)}
          placeholder={placeholder}
          spellCheck={false}
          className="field h-auto! resize-y py-1.5 select-text"
        />
      );
    case "checkbox":
      return (
        <Switch
          hidesLabel
          id={shared.id}
          label={label}
          isOn={value === "true"}
          onChange={(isOn) => onChange(`${isOn}`)}
        />
      );
    case "slider":
      return (
        <>
          <input {...bound} type="range" {...{ min, max, step }} className="min-w-0 flex-1 accent-accent-fill" />
          <span className="min-w-6 text-end tabular-nums">{value || "–"}</span>
        </>
      );
    case "select":
      return (
        <Select {...bound}>
          {!choices.some((choice) => choice.value === value) && (
            <option value={value}>{value || (placeholder ?? t("plugins.settings.unset"))}</option>
          )}
          {choices.map((choice, index) => (
            <option key={index} value={choice.value}>
              {choice.label}
            </option>
          ))}
        </Select>
      );
    case "radio":
    case "multiselect":
      return <Options {...props} />;
    case "tags":
      return <Tags {...props} />;
    case "color":
      return (
        <>
          <input
            type="color"
            aria-label={t("plugins.settings.pickColor", { label })}
            value={/^#[\da-f]{6}$/i.test(value) ? value : "#808080"}
            onChange={bound.onChange}
            className="size-8 shrink-0 appearance-none overflow-clip rounded-md border border-line-strong [&::-webkit-color-swatch]:border-0 [&::-webkit-color-swatch-wrapper]:p-0"
          />
          <Line {...props} />
        </>
      );
    case "file":
      return <FilePath {...props} />;
    case "directory":
      return (
        <>
          <Line {...props} />
          {isDesktop && (
            <IconButton
              icon={FolderOpen}
              label={t("plugins.settings.browse")}
              onClick={() => attempt(desktop.pickFolder().then((folder) => folder && onChange(folder)))}
            />
          )}
        </>
      );
    default:
      return <Line {...props} />;
  }
}

function Line({ field, value, onChange, shared, list }: ControlProps & { list?: string }) {
  const [native = "text", shape] = NATIVE[field.type] ?? [];
  const [type] = useState(shape?.test(value) === false ? "text" : native);
  return (
    <input
      {...shared}
      {...(type === "number" && { min: field.min, max: field.max, step: field.step })}
      {...{ type, value, list }}
      placeholder={field.placeholder ?? field.format}
      spellCheck={false}
      autoComplete={type === "password" ? "new-password" : "off"}
      autoCapitalize="off"
      onChange={({ target }) => onChange(target.value)}
      className="field disabled:opacity-50"
    />
  );
}

function Options({ field: { type, choices }, value, onChange, shared }: ControlProps) {
  const isSingle = type === "radio";
  const chosen = isSingle ? [value] : splitList(value);
  const toggled = (one: string) =>
    choices.flatMap(({ value }) => (chosen.includes(value) === (value === one) ? [] : value)).join(",");
  return (
    <div
      role={isSingle ? "radiogroup" : "group"}
      aria-labelledby={shared["aria-labelledby"]}
      aria-describedby={shared["aria-describedby"]}
      className="flex flex-wrap gap-x-4 gap-y-1"
    >
      {choices.map((choice, index) => (
        <label key={index} className="relative flex items-center gap-1.5">
          <input
            type={isSingle ? "radio" : "checkbox"}
            name={shared.name}
            value={choice.value}
            checked={chosen.includes(choice.value)}
            onChange={() => onChange(isSingle ? choice.value : toggled(choice.value))}
            className={clsx(
              "peer size-3.5 shrink-0 appearance-none border border-wire bg-surface outline-offset-1! checked:border-accent-fill",
              isSingle ? "rounded-full checked:border-4 checked:bg-on-fill" : "rounded-sm checked:bg-accent-fill",
            )}
          />
          {!isSingle && (
            <Check
              size={12}
              strokeWidth={3}
              className="pointer-events-none absolute start-px text-on-fill peer-not-checked:hidden"
            />
          )}
          {choice.label}
        </label>
      ))}
    </div>
  );
}

function Tags({ field, value, onChange, shared }: ControlProps) {
  const [typed, setTyped] = useState("");
  const tags = [...new Set(splitList(value))];
  function add(text: string) {
    if (text.trim() !== "") onChange([...new Set([...tags, ...splitList(text)])].join(","));
    setTyped("");
  }
  const remove = (tag?: string) => onChange(tags.filter((it) => it !== tag).join(","));
  return (
    <div className="field flex h-auto! min-h-8 flex-wrap items-center gap-1 px-1! py-0.75 focus-within:border-accent has-aria-invalid:border-danger">
      {tags.map((tag) => (
        <span key={tag} data-tag className="flex max-w-full items-center rounded-sm bg-hover ps-1.5 text-sm">
          <span dir="auto" className="truncate">
            {tag}
          </span>
          <IconButton small icon={X} label={t("plugins.settings.removeTag", { tag })} onClick={() => remove(tag)} />
        </span>
      ))}
      <input
        {...shared}
        value={typed}
        placeholder={tags.length > 0 ? undefined : (field.placeholder ?? t("plugins.settings.addTag"))}
        spellCheck={false}
        autoComplete="off"
        onChange={({ target }) => (target.value.includes(",") ? add : setTyped)(target.value)}
        onBlur={() => add(typed)}
        onKeyDown={(event) => {
          if (event.key === "Backspace" && typed === "") remove(tags.at(-1));
          if (event.key !== "Enter" || typed === "" || event.nativeEvent.isComposing) return;
          event.preventDefault();
          add(typed);
        }}
        className="h-6 w-16 flex-1 px-1 outline-none"
      />
    </div>
  );
}

/** A page is not told where a chosen file is, so this suggests the workspace's as a path is typed. */
function FilePath(props: ControlProps) {
  const { field, value, shared } = props;
  const workspace = useCore((state) => state.workspace!.path);
  const query = value.startsWith(workspace) ? value.slice(workspace.length + 1) : value;
  const { data = [] } = useQuery(useCallback(() => core.call("files_find", { query }), [query]));
  const endings = splitList(field.accept ?? "").flatMap((it) => /\.\w+$/.exec(it)?.[0] ?? []);
  const fitting = data.filter((path) => endings.length === 0 || endings.some((it) => path.endsWith(it)));
  return (
    <>
      <Line {...props} field={{ ...field, format: field.accept }} list={`${shared.id}-files`} />
      <datalist id={`${shared.id}-files`}>
        {fitting.map((path) => (
          <option key={path} value={absolutePath(path, workspace)} />
        ))}
      </datalist>
    </>
  );
}
