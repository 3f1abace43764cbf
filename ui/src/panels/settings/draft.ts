// What was typed into config.toml's text and is not saved. It outlives the window's closing.

import { create } from "zustand";
import type { ConfigFile } from "../../ipc";

/** `version` is of the file that the text was made from. */
export const useDraft = create<{ draft?: Pick<ConfigFile, "text" | "version"> }>(() => ({}));

export const useHasDraft = () => useDraft((state) => state.draft !== undefined);

/** As the editor has it. */
export const textOf = (file: ConfigFile) => file.text.replaceAll(/\r\n?/g, "\n");

export function type(text: string, file: ConfigFile) {
  const version = useDraft.getState().draft?.version ?? file.version;
  useDraft.setState({ draft: text === textOf(file) ? undefined : { text, version } });
}

export const discard = () => useDraft.setState({ draft: undefined });
