// React's `memo`, but for a change of language, which no prop tells of.

// oxlint-disable-next-line no-restricted-imports
import { memo as memoByProps, type ReactNode } from "react";
import { useLanguage } from "../locales/current";

export const memo = <Props extends object>(draw: (props: Props) => ReactNode) =>
  memoByProps(function Translated(props: Props) {
    useLanguage();
    return draw(props);
  });
