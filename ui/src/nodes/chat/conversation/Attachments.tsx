// The images and files of a message or a call. Each opens in a dialog.

import clsx from "clsx";
import { FileText, X } from "lucide-react";
import type { Attachment } from "../../../ipc";
import { Button, IconButton } from "../../../kit/Button";
import { Dialog } from "../../../kit/Dialog";
import { closeOverlay, openOverlay } from "../../../kit/overlay";
import { baseName } from "../../../kit/paths";
import { t } from "../../../locales";
import { decodedLength, describeSize, fromBase64 } from "../../document/bytes";
import { Output } from "./Output";

const addressOf = ({ mime, data }: Attachment) =>
  /^image\/[\w.+-]+$/.test(mime) ? `data:${mime};base64,${data}` : undefined;
const nameOf = ({ name }: Attachment) => name || t("conversation.attachment");

export function Attachments({ files, className }: { files: Attachment[]; className?: string }) {
  return (
    <div className={clsx("flex flex-wrap items-start gap-2", className)}>
      {files.map((file, at) => {
        const [src, open] = [addressOf(file), () => openOverlay(<Viewer file={file} />)];
        return src ? (
          <button
            key={at}
            type="button"
            title={nameOf(file)}
            onClick={open}
            className="max-w-full cursor-zoom-in overflow-clip rounded-md border"
          >
            {/* Its height is fixed, so that nothing moves when it has been decoded. */}
            <img src={src} alt={nameOf(file)} draggable={false} className="h-24 min-w-12 object-scale-down" />
          </button>
        ) : (
          <Button key={at} small icon={FileText} title={file.name} onClick={open} className="max-w-full">
            <span dir="auto" className="truncate">
              {baseName(nameOf(file))}
            </span>
            <span className="font-normal text-muted">{describeSize(decodedLength(file.data))}</span>
          </Button>
        );
      })}
    </div>
  );
}

function Viewer({ file }: { file: Attachment }) {
  const [src, name] = [addressOf(file), nameOf(file)];
  return (
    <Dialog title={name} full={!!src} wide>
      <header className="flex h-10 shrink-0 items-center gap-2 border-b ps-3 pe-1">
        <p dir="auto" className="flex-1 truncate font-medium">
          {name}
        </p>
        <IconButton icon={X} label={t("changes.close")} onClick={closeOverlay} />
      </header>
      {src ? (
        <img src={src} alt={name} draggable={false} className="min-h-0 flex-1 object-scale-down p-2" />
      ) : (
        <Output text={new TextDecoder().decode(fromBase64(file.data))} label={file.mime} />
      )}
    </Dialog>
  );
}
