// Models, providers and spending, for the palette and for an agent's menu.

import { Cpu, Server, Wallet } from "lucide-react";
import type { Action } from "../../kit/Menu";
import { t } from "../../locales";
import { chooseDefault } from "./firstRun";
import { openProviders } from "./ProvidersDialog";
import { openSpending } from "./SpendingDialog";

export const modelsActions = (): Action[] => [
  { id: "providers", label: t("models.providers.action"), icon: Server, run: openProviders },
  { id: "default-model", label: t("models.default.action"), icon: Cpu, run: () => chooseDefault() },
  { id: "spending", label: t("models.spending.action"), icon: Wallet, run: () => openSpending() },
];
