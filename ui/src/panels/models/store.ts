// The providers and their models. Asking a provider can take seconds, so the last answer is kept for everyone.

import { useEffect } from "react";
import { create } from "zustand";
import { type ApiError, core, type ListedModel, type ProviderStatus, toApiError } from "../../ipc";
import { watchEvents } from "../../ipc/events";

export interface Offer {
  /** Absent until they are loaded, and for a program that has models of its own. */
  providers?: ProviderStatus[];
  models?: ListedModel[];
  error?: ApiError;
  isLoading: boolean;
}

const useStore = create<Offer>(() => ({ isLoading: false }));

let latest: Promise<void> | undefined;

/** Asks every provider. It resolves when the store is up to date, even if a later call has overtaken it. */
export function refreshModels(): Promise<void> {
  const show = (change: Partial<Offer>) => latest === mine && useStore.setState(change);
  async function load() {
    const providers = await core.call("providers_list", {});
    const isKept = ({ provider }: ListedModel) => providers.some(({ name }) => name === provider);
    show({ providers, models: useStore.getState().models?.filter(isKept), error: undefined });
    const models = await core.call("models_list", {});
    // A provider's problem is that of its last listing.
    show({ models, providers: await core.call("providers_list", {}), isLoading: false });
  }
  useStore.setState({ isLoading: true });
  const mine: Promise<void> = load()
    .catch((error) => show({ error: toApiError(error), providers: undefined, models: undefined, isLoading: false }))
    .then(() => (latest === mine ? undefined : latest));
  return (latest = mine);
}

watchEvents((event) => latest && (!event || event.type === "providers") && void refreshModels());

/** A provider can gain or lose models unannounced, so whatever shows the list asks again as it opens. */
export function useModels(): Offer {
  useEffect(() => void refreshModels(), []);
  return useStore();
}

export const defaultOf = ({ models }: Offer) => models?.find((model) => model.is_default);

/** Asks the providers only once, and only if it is wanted. */
export function useKnownModels(isWanted: boolean): Offer {
  useEffect(() => void (isWanted && (latest ?? refreshModels())), [isWanted]);
  return useStore();
}

export async function currentOffer(): Promise<Offer> {
  // A default that is known spares the wait for a provider that does not answer.
  if (!defaultOf(useStore.getState()) || useStore.getState().isLoading) await refreshModels();
  return useStore.getState();
}
