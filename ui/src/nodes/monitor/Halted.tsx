// Says why a Monitor's plugin does not run, and offers the next step.

import {
  Copy,
  FileDiff,
  FileX,
  type LucideIcon,
  Pause,
  PowerOff,
  ShieldQuestion,
  SlidersHorizontal,
} from "lucide-react";
import type { Plugin } from "../../ipc";
import { Button } from "../../kit/Button";
import { Placeholder } from "../../kit/notices";
import { openOverlay } from "../../kit/overlay";
import { baseName } from "../../kit/paths";
import { attempt } from "../../kit/toasts";
import { t } from "../../locales";
import { enable } from "../../panels/plugins/consent";
import { openPluginManager, openPluginReview, openPluginSettings } from "../../panels/plugins/open";
import { focusFrame, useFocusRequest } from "../focus";
import { resume, showSource } from "./actions";
import { type Condition, type Monitor, toneOf } from "./condition";
import { MonitorPicker } from "./MonitorPicker";

type Halt = Exclude<Condition, "enabled">;

export function Halted({ node, plugin, condition }: { node: Monitor; plugin?: Plugin; condition: Halt }) {
  useFocusRequest(node.id, focusFrame);
  const named = plugin ?? { path: node.path, name: node.label };
  const steps: Record<Halt, [LucideIcon, () => unknown]> = {
    paused: [Pause, () => resume(node)],
    untrusted: [ShieldQuestion, () => showSource(named)],
    changed: [FileDiff, () => showSource(named)],
    disabled: [PowerOff, () => enable(named.path, (consent) => openPluginReview(named, consent))],
    needs_settings: [SlidersHorizontal, () => openPluginSettings(named)],
    shadowed: [Copy, openPluginManager],
    broken: [FileX, () => openOverlay(<MonitorPicker origin={{ replaces: node }} />)],
  };
  const [icon, step] = steps[condition];
  const problem = condition === "shadowed" || condition === "broken" ? plugin?.problem : undefined;
  return (
    <Placeholder icon={icon} text={problem ?? t(`monitors.states.${condition}.text`, { file: baseName(node.path) })}>
      <Button look={toneOf(condition) === "attention" ? "attention" : "plain"} onClick={() => attempt(step())}>
        {t(`monitors.states.${condition}.step`)}
      </Button>
    </Placeholder>
  );
}
