// The actions of the Specifications panel.

import { FolderCog, ListChecks, Plus } from "lucide-react";
import type { Action } from "../../kit/Menu";
import { t } from "../../locales";
import { newSpecification } from "../../nodes/specification/create";
import { editRoots } from "./RootsDialog";
import { closePanel, openPanel, usePanel } from "./state";

export const panelAction = (): Action => ({
  id: "specifications",
  label: t("specification.panel.toggle"),
  icon: ListChecks,
  run: () => (usePanel.getState().isOpen ? closePanel() : openPanel()),
});

export const newAction = (): Action => ({
  id: "new-specification",
  label: t("specification.create.action"),
  icon: Plus,
  run: newSpecification,
});

export const rootsAction = (): Action => ({
  id: "specification-folders",
  label: t("specification.roots.action"),
  icon: FolderCog,
  run: editRoots,
});

export const specificationsActions = () => [panelAction(), newAction(), rootsAction()];
