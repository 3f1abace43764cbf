// What was typed into config.toml's text and is not saved. It outlives the window's closing.

import { create } from "zustand";
import type { ConfigFile } from "../../ipc";

interface Draft {
  text: string;
  /** Of the file that the text was made from. */
  version: string;
  /** It is in the file, and is shown only until the file has been read again. */
  isWritten?: boolean;
}

export const useDraft = create<{ draft?: Draft }>(() => ({}));

export const useHasDraft = () => useDraft(({ draft }) => draft !== undefined && !draft.isWritten);

/** As the editor has it. */
export const textOf = (file: ConfigFile) => file.text.replaceAll(/\r\n?/g, "\n");

export function type(text: string, file: ConfigFile) {
  const version = useDraft.getState().draft?.version ?? file.version;
  useDraft.setState({ draft: text === textOf(file) ? undefined : { text, version } });
}

export const discard = () => useDraft.setState({ draft: undefined });
