// Tells when retention may have deleted runs, which no event reports.

import { create } from "zustand";
import { useCore } from "../../ipc/store";

const useDeletions = create(() => 0);

/** For the reply to a shorter retention. The setting's own event may come before the runs are gone. */
export const noteDeletion = () => useDeletions.setState((count) => count + 1, true);

/** A value that changes whenever what was read from the record should be read again. */
export const useRetention = () => `${useCore((state) => state.settings.keep_runs_days)} ${useDeletions()}`;
