// Models, providers and spending, for the palette and for an agent's menu.

import { Blocks, Cpu, Server, Wallet } from "lucide-react";
import type { NodeId } from "../../ipc";
import { useCore } from "../../ipc/store";
import type { Action } from "../../kit/Menu";
import { t } from "../../locales";
import { openExtensions } from "../extensions/ExtensionsDialog";
import { chooseDefault } from "./firstRun";
import { openModelPicker } from "./ModelButton";
import { openProviders } from "./ProvidersDialog";
import { openSpending } from "./SpendingDialog";

export const modelsActions = (): Action[] => [
  { id: "providers", label: t("models.providers.action"), icon: Server, run: openProviders },
  { id: "default-model", label: t("models.default.action"), icon: Cpu, run: () => chooseDefault() },
  { id: "spending", label: t("models.spending.action"), icon: Wallet, run: () => openSpending() },
];

/** Those that the agent's driver has. */
export function chatSetUpActions(node: NodeId): Action[] {
  const can = useCore.getState().chats.get(node)?.can;
  const actions = [
    can?.choose_model && { id: "model", label: t("models.button.action"), icon: Cpu, run: () => openModelPicker(node) },
    can?.extensions && {
      id: "extensions",
      label: t("extensions.action"),
      icon: Blocks,
      run: () => openExtensions(node),
    },
    can?.cap && {
      id: "agent-spending",
      label: t("models.spending.ofAgent"),
      icon: Wallet,
      run: () => openSpending(node),
    },
  ];
  return actions.filter((action) => !!action);
}
