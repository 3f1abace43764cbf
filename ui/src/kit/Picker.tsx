// A dialog with a search field above a list: the frame of the palette and of the other pickers.

import { Command } from "cmdk";
import type { ComponentProps, ReactNode } from "react";
import { t } from "../locales";
import { Dialog } from "./Dialog";
import { SEARCH_FIELD, SearchHeader } from "./SearchHeader";

interface PickerProps {
  title: string;
  placeholder: string;
  query: string;
  onQuery(query: string): void;
  /** Called for Enter in the search field, whether or not there is an item to choose. */
  onEnter?(): void;
  /** Shown when the list has no item. */
  empty: string;
  footer?: ReactNode;
  children: ReactNode;
}

/** The caller filters and orders the items. */
export function Picker({ title, placeholder, query, onQuery, onEnter, empty, footer, children }: PickerProps) {
  return (
    <Dialog wide title={title}>
      <Command loop label={title} shouldFilter={false} vimBindings={false} className="outline-none">
        <SearchHeader>
          <Command.Input
            value={query}
            onValueChange={onQuery}
            onKeyDown={({ key, nativeEvent }) => key === "Enter" && !nativeEvent.isComposing && onEnter?.()}
            placeholder={placeholder}
            className={SEARCH_FIELD}
          />
        </SearchHeader>
        <Command.List
          label={t("language.library.suggestions")}
          className="max-h-[min(400px,56vh)] scroll-py-2 overflow-y-auto p-2 outline-none"
        >
          {children}
        </Command.List>
        <Command.Empty className="px-4 pt-4 pb-8 text-center text-muted">{empty}</Command.Empty>
        {footer && <div className="border-t px-4 py-2 text-sm text-faint">{footer}</div>}
      </Command>
    </Dialog>
  );
}

export function PickerGroup({ heading, children }: { heading: string; children: ReactNode[] }) {
  if (children.length === 0) return null;
  return (
    <Command.Group heading={<div className="px-2 pt-2 pb-1 text-xs font-medium text-faint">{heading}</div>}>
      {children}
    </Command.Group>
  );
}

export function PickerItem(props: ComponentProps<typeof Command.Item>) {
  return <Command.Item className="option" {...props} />;
}
