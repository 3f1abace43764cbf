// The modal frame, and the form that most dialogs are.

import clsx from "clsx";
import { Dialog as Radix } from "radix-ui";
import type { ReactNode } from "react";
import { t } from "../locales";
import { Button } from "./Button";
import { ErrorText } from "./notices";
import { closeOverlay, openOverlay, restoreFocus, useCloseSelf } from "./overlay";
import { useIsPhone } from "./phone";
import { useSubmit } from "./useSubmit";

interface DialogProps {
  title: string;
  wide?: boolean;
  /** Wider still, and leaves scrolling to its content. */
  large?: boolean;
  /** Nearly fills the window, and leaves scrolling to its content. */
  full?: boolean;
  /** It has a button that closes it. */
  hasOwnExit?: boolean;
  /** Keeps the dialog open if it prevents the event's default. */
  onEscape?(event: KeyboardEvent): void;
  children: ReactNode;
}

export function Dialog({ title, wide, large, full, hasOwnExit, onEscape, children }: DialogProps) {
  const isPhone = useIsPhone();
  return (
    <Radix.Root open onOpenChange={closeOverlay}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          data-dialog={full ? "full" : ""}
          aria-describedby={undefined}
          onCloseAutoFocus={restoreFocus}
          onEscapeKeyDown={onEscape}
          className={clsx(
            "floating fixed inset-x-0 z-40 mx-auto max-w-[92vw] outline-none",
            full && "top-12 bottom-6 flex w-400 flex-col overflow-clip",
            large && "top-[10vh] flex max-h-[80vh] w-180 flex-col overflow-clip",
            !full && !large && ["top-[16vh] max-h-[80vh] overflow-auto", wide ? "w-140" : "w-110"],
          )}
        >
          <Radix.Title className="sr-only">{title}</Radix.Title>
          {children}
          {/* A phone has no Esc, and little room to tap beside a dialog. */}
          {isPhone && !hasOwnExit && (
            <Radix.Close className="sticky bottom-0 w-full shrink-0 border-t bg-raised font-medium -outline-offset-2">
              {t("common.close")}
            </Radix.Close>
          )}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface FormProps {
  title: string;
  description: string;
  action: string;
  /** The dialog closes when this succeeds, and shows its failure otherwise. */
  submit(): Promise<unknown>;
}

interface FormDialogProps extends FormProps {
  isDestructive?: boolean;
  isIncomplete?: boolean;
  wide?: boolean;
  /** A second way to finish, beside the main one. */
  alternative?: Pick<FormProps, "action" | "submit">;
  children?: ReactNode;
}

export function FormDialog(props: FormDialogProps) {
  const { title, description, action, isDestructive, isIncomplete, wide, alternative, children } = props;
  const { submit, error, clearError, isBusy } = useSubmit((work: FormProps["submit"]) => work(), useCloseSelf());
  return (
    <Dialog hasOwnExit title={title} wide={wide}>
      <form
        className="flex flex-col gap-3 p-4"
        onChange={clearError}
        onSubmit={(event) => {
          event.preventDefault();
          submit(props.submit);
        }}
      >
        <div className="wrap-anywhere">
          <p aria-hidden className="text-lg font-semibold">
            {title}
          </p>
          <p className="mt-1 whitespace-pre-line text-muted">{description}</p>
        </div>
        {children}
        <ErrorText error={error} />
        <div className="mt-1 flex flex-wrap justify-end gap-2">
          <Button onClick={closeOverlay}>{t("common.cancel")}</Button>
          {alternative && (
            <Button disabled={isBusy || isIncomplete} onClick={() => submit(alternative.submit)}>
              {alternative.action}
            </Button>
          )}
          <Button type="submit" look={isDestructive ? "danger" : "primary"} disabled={isBusy || isIncomplete}>
            {action}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

export const Section = ({ title, children }: { title: string; children: ReactNode }) => (
  <section aria-label={title} className="flex flex-col gap-1.5">
    <h2 className="text-sm font-medium text-muted">{title}</h2>
    {children}
  </section>
);

/** Asks before something that cannot be undone. */
export const confirm = (props: FormProps) => openOverlay(<FormDialog isDestructive {...props} />);

const MAX_LISTED = 6;

/** A description with one loss to a line. */
export function listLosses(losses: string[]): string {
  const count = losses.length - MAX_LISTED;
  return [...losses.slice(0, MAX_LISTED), ...(count > 0 ? [t("remove.more", { count })] : [])].join("\n");
}
