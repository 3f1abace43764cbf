// Writes or edits the comment on one line.

import { useState } from "react";
import { Button } from "../../kit/Button";
import { t } from "../../locales";
import { describePlace, type Place } from "./comments";

interface CommentFormProps {
  place: Place;
  initial: string;
  onSave(text: string): void;
  onClose(): void;
}

export function CommentForm({ place, initial, onSave, onClose }: CommentFormProps) {
  const [saved] = useState(initial);
  const [text, setText] = useState(initial);
  function finish(kept: string) {
    onSave(kept);
    onClose();
  }
  return (
    <div
      data-takes-escape
      onKeyDown={({ key }) => key === "Escape" && finish(saved)}
      className="flex shrink-0 items-end gap-2 border-t bg-header p-3"
    >
      <label className="flex min-w-0 flex-1 flex-col gap-1">
        <span className="truncate text-sm text-muted">{t("changes.comments.on", { place: describePlace(place) })}</span>
        <textarea
          autoFocus
          name="comment"
          rows={2}
          value={text}
          placeholder={t("changes.comments.placeholder")}
          onChange={({ target: { value } }) => {
            setText(value);
            // A click elsewhere, or a change to the file, must not lose it.
            onSave(value);
          }}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            finish(text);
          }}
          className="field h-auto resize-none py-1 select-text"
        />
      </label>
      <Button onClick={() => finish(saved)}>{t("common.cancel")}</Button>
      <Button look="primary" onClick={() => finish(text)}>
        {t("changes.comments.save")}
      </Button>
    </div>
  );
}
