// The floating toolbar that adds nodes.

import { Button, Tip } from "../kit/Button";
import { attempt } from "../kit/toasts";
import { t } from "../locales";
import { addActions } from "../nodes/adding";
import { KindIcon } from "../nodes/kinds";

export function Toolbar() {
  return (
    <div role="toolbar" aria-label={t("palette.add")} className="floating pointer-events-auto flex p-1">
      {addActions().map(({ kind, label, run, ...action }) => (
        <Tip key={kind} label={label} action={action}>
          <Button look="quiet" aria-label={label} onClick={() => attempt(run())}>
            <KindIcon kind={kind} size={16} />
            <span className="text-ink max-[1150px]:hidden">{t(`kinds.${kind}`)}</span>
          </Button>
        </Tip>
      ))}
    </div>
  );
}
