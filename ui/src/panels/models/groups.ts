// Sorts the models that match a search under their providers.

import type { ListedModel, ProviderStatus } from "../../ipc";
import { search } from "../../kit/search";

export interface ModelGroup {
  provider: string;
  models: ListedModel[];
}

/** The provider of the best match comes first. */
export function groupModels(models: ListedModel[], query: string): ModelGroup[] {
  const labelled = models.map((model) => ({ model, label: model.id, name: model.model }));
  const groups = new Map<string, ModelGroup>();
  for (const { model } of search(labelled, query)) {
    const { provider } = model;
    if (!groups.has(provider)) groups.set(provider, { provider, models: [] });
    groups.get(provider)!.models.push(model);
  }
  return [...groups.values()];
}

/** What the query could name, as `provider/model`, that no provider lists. Some list nothing, and still answer. */
export function unlisted(providers: Pick<ProviderStatus, "name">[], models: ListedModel[], query: string): string[] {
  const typed = query.trim();
  if (typed === "" || /\s/.test(typed) || typed.endsWith("/")) return [];
  const namesProvider = providers.some(({ name }) => typed.startsWith(`${name}/`));
  const ids = namesProvider ? [typed] : providers.map(({ name }) => `${name}/${typed}`);
  return ids.filter((id) => !models.some((model) => model.id === id));
}
