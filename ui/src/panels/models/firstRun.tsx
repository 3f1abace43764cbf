// Leads from no provider to a default model, through only the steps that are missing.

import { openOverlay } from "../../kit/overlay";
import { AddProvider } from "./AddProvider";
import { DefaultModel, type Goal } from "./DefaultModel";
import { manageProviders } from "./ProvidersDialog";
import { currentOffer, defaultOf } from "./store";

export const chooseDefault = (goal?: Goal) => openOverlay(<DefaultModel goal={goal} />);

export async function withDefaultModel(goal?: Goal) {
  const offer = await currentOffer();
  if (defaultOf(offer)) await goal?.();
  else if (offer.error) manageProviders(goal);
  else if (offer.providers?.length) chooseDefault(goal);
  else openOverlay(<AddProvider isFirst done={() => chooseDefault(goal)} />);
}
