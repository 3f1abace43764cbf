// A dialog with a heading and a button that closes it, for content that has no single action.

import { X } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../locales";
import { IconButton } from "./Button";
import { Dialog } from "./Dialog";
import { closeOverlay } from "./overlay";

export function TitledDialog({ title, about, children }: { title: string; about?: string; children: ReactNode }) {
  return (
    <Dialog wide hasOwnExit title={title}>
      <div className="flex flex-col gap-3 p-4">
        <div className="pe-8 wrap-anywhere">
          <p aria-hidden className="text-lg font-semibold">
            {title}
          </p>
          {about && <p className="mt-1 text-muted">{about}</p>}
        </div>
        {children}
      </div>
      {/* It comes last, so that the content gets the keyboard. */}
      <div className="absolute end-2 top-3 phone:end-1 phone:top-1.5">
        <IconButton icon={X} label={t("common.close")} onClick={closeOverlay} />
      </div>
    </Dialog>
  );
}
