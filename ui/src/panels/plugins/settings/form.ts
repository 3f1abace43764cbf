// What a settings form holds, and what it would save.

import type { PluginField, PluginForm } from "../../../ipc/generated";

/** By key, what the user has changed. Null goes back to the default. */
export type Edits = ReadonlyMap<string, string | null>;

const LAYOUT = ["group", "accordion", "tabs", "separator", "info"];

/** The fields that hold a value, however deep. */
export const inputsOf = (fields: PluginField[]): PluginField[] =>
  fields.flatMap((field) => (LAYOUT.includes(field.type) ? inputsOf(field.fields) : field));

const savedOf = ({ values }: PluginForm, key: string) => (Object.hasOwn(values, key) ? values[key] : undefined);

export function valueOf({ key, type, default: usual = "" }: PluginField, form: PluginForm, edits: Edits): string {
  if (type === "password") return edits.get(key) ?? "";
  return (edits.has(key) ? edits.get(key) : savedOf(form, key)) ?? usual;
}

export const keepsSecret = ({ key }: PluginField, form: PluginForm, edits: Edits) =>
  form.secrets.includes(key) && edits.get(key) !== null;

export function changesOf(form: PluginForm, edits: Edits): Record<string, string | null> {
  const changes = inputsOf(form.fields).flatMap(({ key, type }) => {
    const edit = edits.get(key);
    if (edit === undefined) return [];
    // A password field is empty to begin with, so an empty one keeps what is saved.
    const isSame = type === "password" ? edit === "" : edit === (savedOf(form, key) ?? null);
    return isSame ? [] : [[key, edit] as const];
  });
  return Object.fromEntries(changes);
}

/** A required field with no value. One that cannot be filled in does not keep the others from being saved. */
export function firstMissing(form: PluginForm, edits: Edits): PluginField | undefined {
  return inputsOf(form.fields).find((field) => {
    if (!field.required || field.type === "hidden" || field.type === "checkbox") return false;
    if (field.type === "password" && (form.keyring_problem || field.default || edits.get(field.key) === null))
      return false;
    return valueOf(field, form, edits).trim() === "" && !keepsSecret(field, form, edits);
  });
}

/** The core begins a complaint about a value with the label of its field. */
export function blamedBy(message: string, form: PluginForm, edits: Edits): PluginField | undefined {
  return inputsOf(form.fields)
    .filter(({ key, label }) => edits.has(key) && message.startsWith(`${label} `))
    .sort((a, b) => b.label.length - a.label.length)[0];
}

export const splitList = (value: string) => value.split(",").flatMap((item) => item.trim() || []);
