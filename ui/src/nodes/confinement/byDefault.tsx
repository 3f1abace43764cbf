// Confines what is meant for an agent. Where that cannot be done, the human is told, and decides.

import { core, toApiError } from "../../ipc";
import { FormDialog } from "../../kit/Dialog";
import { openOverlay } from "../../kit/overlay";
import { toast } from "../../kit/toasts";
import { t } from "../../locales";

/** Holds the last problem that the human chose to go on in spite of. */
const ACCEPTED = "unconfined-because";

type Work = (confined: boolean) => Promise<unknown>;

/** Returns why not, if confinement is what failed. */
async function tryConfined(work: Work): Promise<string | undefined> {
  let support = await core.call("sandbox_get", {});
  // The human may have followed the advice since the last self-test.
  if (!support.available) support = await core.call("sandbox_get", { again: true });
  if (!support.available) return support.problem ?? t("confinement.stillNone");
  try {
    await work(true);
    return undefined;
  } catch (cause) {
    const error = toApiError(cause);
    if (error.code !== "unsupported") throw cause;
    return error.message;
  }
}

/** `work` must change nothing if it is refused, since it may then run again, unconfined. */
export async function confinedByDefault(kind: "agent" | "terminal", work: Work) {
  const problem = await tryConfined(work);
  if (problem === undefined) return;
  if (localStorage.getItem(ACCEPTED) === problem) {
    await work(false);
    return toast(t(`confinement.without.again.${kind}`));
  }
  openOverlay(
    <FormDialog
      title={t(`confinement.without.title.${kind}`)}
      description={t("confinement.without.meaning")}
      action={t("confinement.without.action")}
      submit={() => work(false).then(() => localStorage.setItem(ACCEPTED, problem))}
    >
      <p className="rounded-md bg-hover p-2 text-sm wrap-anywhere select-text">{problem}</p>
    </FormDialog>,
  );
}
