// Asks before something that cannot be undone, inside a dialog that another would replace.

import { t } from "../locales";
import { Button } from "./Button";
import { attempt } from "./toasts";

interface InlineConfirmProps {
  text: string;
  action: string;
  confirm(): Promise<unknown>;
  close(): void;
}

export const InlineConfirm = ({ text, action, confirm, close }: InlineConfirmProps) => (
  <div role="group" aria-label={text} className="flex flex-wrap items-center justify-end gap-2 rounded-md bg-hover p-2">
    <p className="min-w-48 flex-1 text-sm">{text}</p>
    <Button small autoFocus onClick={close}>
      {t("common.cancel")}
    </Button>
    <Button small look="danger" onClick={() => (close(), attempt(confirm()))}>
      {action}
    </Button>
  </div>
);
