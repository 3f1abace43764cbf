// The parts of a page of the manager: a heading, what scrolls, and the buttons below it.

import type { ReactNode } from "react";
import type { ApiError } from "../../ipc";
import { Button } from "../../kit/Button";
import { ErrorText } from "../../kit/notices";
import { t } from "../../locales";

export const Heading = ({ title, about }: { title: string; about?: string }) => (
  <div className="shrink-0 p-4 pb-3 wrap-anywhere">
    <h2 className="text-lg font-semibold">{title}</h2>
    {about && <p className="mt-1 text-muted">{about}</p>}
  </div>
);

export const Buttons = ({ error, children }: { error?: ApiError; children: ReactNode }) => (
  <div className="flex shrink-0 flex-wrap items-center justify-end gap-2 border-t px-4 py-3">
    <div className="min-w-0 flex-1 phone:basis-full">
      <ErrorText error={error} />
    </div>
    {children}
  </div>
);

/** Stands in for what has failed to load, or has yet to. */
export const Awaited = ({ error, retry }: { error?: ApiError; retry(): void }) => (
  <div className="flex flex-col items-center gap-3 p-8">
    <ErrorText error={error} />
    {error ? (
      <Button onClick={retry}>{t("common.retry")}</Button>
    ) : (
      <p role="status" className="text-muted">
        {t("plugins.loading")}
      </p>
    )}
  </div>
);
