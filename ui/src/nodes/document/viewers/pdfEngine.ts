// Opens a PDF with PDF.js, which parses it in a worker. Only pages are drawn: no script, form or link of the file runs.

import { getDocument, type PDFDocumentProxy, PDFWorker } from "pdfjs-dist/legacy/build/pdf.mjs";
import workerAddress from "pdfjs-dist/legacy/build/pdf.worker.min.mjs?url";
import { t } from "../../../locales";
import { fromBase64 } from "../bytes";

/** Character maps, symbol fonts and image decoders. They are modules because the page may fetch nothing. */
const RESOURCES = import.meta.glob<string>(
  [
    "../../../../../node_modules/pdfjs-dist/cmaps/*.bcmap",
    "../../../../../node_modules/pdfjs-dist/standard_fonts/Foxit{Symbol,Dingbats}.pfb",
    "../../../../../node_modules/pdfjs-dist/wasm/{jbig2,openjpeg}.wasm",
  ],
  { query: "?url&inline", import: "default", exhaustive: true },
);

class BinaryDataFactory {
  async fetch({ filename }: { filename: string }) {
    const load = Object.entries(RESOURCES).find(([path]) => path.endsWith(`/${filename}`))?.[1];
    if (!load) throw new Error(`${filename} is not bundled.`);
    return fromBase64((await load()).split(",")[1]!);
  }
}

/** Each document has a worker of its own, so that one that never finishes can be ended. */
export function openPdf(base64: string): { opened: Promise<PDFDocumentProxy>; close(): void } {
  const port = new Worker(workerAddress, { type: "module" });
  const worker = PDFWorker.create({ port });
  const task = getDocument({
    data: fromBase64(base64),
    worker,
    BinaryDataFactory,
    isEvalSupported: false,
    useWorkerFetch: false,
  });
  return {
    opened: new Promise((resolve, reject) => {
      port.onerror = () => reject(new Error(t("viewers.pdf.noWorker")));
      task.promise.then(resolve, (cause: Error) => {
        const isLocked = cause.name === "PasswordException";
        reject(new Error(isLocked ? t("viewers.pdf.locked") : t("viewers.pdf.broken", { cause: cause.message })));
      });
    }),
    close() {
      // This frees the document's fonts, and needs an answer from the worker that a stuck one never gives.
      const patience = new Promise((resolve) => setTimeout(resolve, 2000));
      void Promise.race([task.destroy().catch(() => {}), patience]).then(() => {
        worker.destroy();
        port.terminate();
      });
    },
  };
}
