// A terminal for fingers, with a row of the keys that a phone lacks.

import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Scaling } from "lucide-react";
import { type ComponentProps, type ReactNode, useMemo } from "react";
import { createStore, useStore } from "zustand";
import type { NodeId } from "../../ipc";
import { Button } from "../../kit/Button";
import { t } from "../../locales";
import { OtherHandling } from "../../nodes/terminal/screen/Screen";
import type { Handling } from "../../nodes/terminal/screen/viewer";
import { useViewers } from "../../nodes/terminal/screen/viewers";
import { arrow, withCtrl } from "./keys";
import { sizeForPhone, useFitted } from "./sizing";

const ARROW_ICONS = [
  ["left", ArrowLeft],
  ["down", ArrowDown],
  ["up", ArrowUp],
  ["right", ArrowRight],
] as const;

const PRESSED = "aria-pressed:bg-accent-fill aria-pressed:text-on-fill";

function createKeyboard() {
  const isCtrlHeld = createStore(() => false);
  const handling: Handling = {
    followSize: sizeForPhone,
    rewrite(data) {
      const chord = isCtrlHeld.getState() ? withCtrl(data) : undefined;
      if (chord !== undefined) isCtrlHeld.setState(false, true);
      return chord ?? data;
    },
  };
  return { isCtrlHeld, handling };
}

export function TouchTerminal({ node, children }: { node: NodeId; children: ReactNode }) {
  const { isCtrlHeld, handling } = useMemo(() => createKeyboard(), []);
  const isHeld = useStore(isCtrlHeld);
  const viewer = useViewers((viewers) => viewers.get(node));

  function toggleCtrl() {
    isCtrlHeld.setState(!isHeld, true);
    if (!isHeld) viewer?.focus();
  }

  return (
    <>
      <OtherHandling value={handling}>{children}</OtherHandling>
      {viewer && (
        <div
          role="group"
          aria-label={t("phone.keys.name")}
          dir="ltr"
          // The on-screen keyboard stays as it is.
          onMouseDown={(event) => event.preventDefault()}
          className="grid shrink-0 grid-cols-8 border-t bg-header"
        >
          <Key onClick={() => viewer.type("\x1b")}>{t("phone.keys.escape")}</Key>
          <Key onClick={() => viewer.type("\t")}>{t("phone.keys.tab")}</Key>
          <Key aria-pressed={isHeld} onClick={toggleCtrl}>
            {t("phone.keys.ctrl")}
          </Key>
          <Key aria-label={t("phone.keys.interrupt")} onClick={() => viewer.type("\x03")}>
            ^C
          </Key>
          {ARROW_ICONS.map(([direction, Icon]) => (
            <Key
              key={direction}
              aria-label={t(`phone.keys.${direction}`)}
              onClick={() => viewer.type(arrow(direction, viewer.modes().applicationCursorKeysMode))}
            >
              <Icon />
            </Key>
          ))}
        </div>
      )}
    </>
  );
}

const Key = (props: ComponentProps<"button">) => (
  <button
    type="button"
    className={`grid min-w-0! place-items-center border-e font-medium -outline-offset-2 last:border-e-0 active:bg-hover ${PRESSED}`}
    {...props}
  />
);

export function FitButton({ node }: { node: NodeId }) {
  const isFitted = useFitted((all) => all.get(node) ?? false);
  return (
    <Button
      look="quiet"
      icon={Scaling}
      aria-pressed={isFitted}
      aria-label={t("phone.fit.label")}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => useFitted.set(node, !isFitted)}
      className={`ms-1 ${PRESSED}`}
    >
      {t("phone.fit.short")}
    </Button>
  );
}
