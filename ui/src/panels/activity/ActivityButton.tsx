// The way to the activity panel in the top bar.

import { Button, Tip } from "../../kit/Button";
import { t } from "../../locales";
import { activityAction, useActivity } from "./state";

export function ActivityButton() {
  const { label, icon, run, ...action } = activityAction();
  const isOpen = useActivity((state) => state.isOpen);
  return (
    <Tip label={label} action={action}>
      <Button small look="quiet" icon={icon} aria-expanded={isOpen} onClick={run} className="h-7">
        {t("activity.title")}
      </Button>
    </Tip>
  );
}
