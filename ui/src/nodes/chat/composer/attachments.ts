// What may be attached to a message. The core has the same limits, but would refuse only once it is sent.

import type { Attachment } from "../../../ipc/generated";
import { t } from "../../../locales";
import { decodedLength, describeSize, fromBase64 } from "../../document/bytes";

const MIB = 1024 * 1024;
export const IMAGE_BYTES = 5 * MIB;
const TEXT_BYTES = MIB;
const MAX_FILES = 20;
/** As Base64, and with the text, this fits in a request of 16 MiB. */
const TOTAL_BYTES = 11 * MIB;

const SIGNATURES = {
  "image/png": /^\x89PNG/,
  "image/jpeg": /^\xff\xd8\xff/,
  "image/gif": /^GIF8/,
  "image/webp": /^RIFF.{4}WEBP/s,
};
export const IMAGE_TYPES = Object.keys(SIGNATURES);

export const isImage = ({ mime }: Attachment) => mime in SIGNATURES;

function isText(data: string): boolean {
  try {
    return !new TextDecoder("utf-8", { fatal: true }).decode(fromBase64(data)).includes("\0");
  } catch {
    return false;
  }
}

export function checkSize(name: string, bytes: number, limit: number) {
  if (bytes <= limit) return;
  throw new Error(t("composer.files.tooLarge", { name, size: describeSize(bytes), limit: describeSize(limit) }));
}

/** Goes by the contents, since a name or a browser may be wrong about the type. */
export function toAttachment(name: string, data: string): Attachment {
  if (data === "") throw new Error(t("composer.files.empty", { name }));
  const start = atob(data.slice(0, 16));
  const [mime] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(start)) ?? [];
  if (!mime && !isText(data)) throw new Error(t("composer.files.wrongType", { name }));
  checkSize(name, decodedLength(data), mime ? IMAGE_BYTES : TEXT_BYTES);
  return { name, mime: mime ?? "text/plain", data };
}

/** Why they cannot all go in one message, if they cannot. */
export function whyTooMany(files: Attachment[]): string | undefined {
  if (files.length > MAX_FILES) return t("composer.files.tooMany", { limit: MAX_FILES });
  const bytes = files.reduce((sum, { data }) => sum + decodedLength(data), 0);
  return bytes > TOTAL_BYTES ? t("composer.files.tooMuch", { limit: describeSize(TOTAL_BYTES) }) : undefined;
}
