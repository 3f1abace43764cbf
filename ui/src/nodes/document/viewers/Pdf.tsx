// Shows a PDF's pages in a column, and draws only those near the view. Loaded on first use.

import { FileX, ZoomIn, ZoomOut } from "lucide-react";
import { type PDFDocumentProxy, type RenderTask, TextLayer } from "pdfjs-dist/legacy/build/pdf.mjs";
import { useEffect, useRef, useState } from "react";
import { type ApiError, toApiError } from "../../../ipc";
import { IconButton } from "../../../kit/Button";
import { Failed } from "../../../kit/notices";
import { t } from "../../../locales";
import { decodedLength, describeSize } from "../bytes";
import type { OnDisk } from "../formats";
import { Blank, Footer, Pane, useBase64 } from "./parts";
import { openPdf } from "./pdfEngine";
import "./viewers.css";

const ZOOMS = [1, 1.5, 2, 3];
const MAX_PIXELS = 2 ** 23;
/** A node that is being resized is drawn again once it has been still this long. */
const SETTLE_MS = 150;

export default function Pdf({ node }: { node: OnDisk }) {
  const { data, error, reload } = useBase64(node);
  const [opened, setOpened] = useState<{ pdf?: PDFDocumentProxy; shape?: number; failure?: ApiError }>({});
  const [zoom, setZoom] = useState(0);

  useEffect(() => {
    if (data === undefined) return;
    let isCurrent = true;
    const { opened, close } = openPdf(data);
    opened
      .then(async (pdf) => {
        const { width, height } = (await pdf.getPage(1)).getViewport({ scale: 1 });
        return { pdf, shape: width / height };
      })
      .catch((cause) => ({ failure: toApiError(cause) }))
      .then((result) => isCurrent && setOpened(result));
    return () => {
      isCurrent = false;
      close();
    };
  }, [data]);

  const { pdf, shape } = opened;
  const failure = error ?? opened.failure;
  if (failure) return <Failed icon={FileX} error={failure} retry={reload} />;
  if (!pdf || !shape || data === undefined) return <Blank />;
  return (
    <>
      <Pane node={node.id} label={t("viewers.preview")} className="overflow-y-scroll rounded-none! bg-canvas">
        <div className="flex flex-col gap-2 p-2" style={{ width: `${ZOOMS[zoom]! * 100}%` }}>
          {Array.from({ length: pdf.numPages }, (_, index) => (
            <Page key={index} pdf={pdf} number={index + 1} likelyShape={shape} />
          ))}
        </div>
      </Pane>
      <Footer facts={[t("viewers.pdf.pages", { count: pdf.numPages }), describeSize(decodedLength(data))]}>
        <IconButton
          small
          icon={ZoomOut}
          label={t("viewers.pdf.smaller")}
          disabled={zoom === 0}
          onClick={() => setZoom(zoom - 1)}
        />
        <IconButton
          small
          icon={ZoomIn}
          label={t("viewers.pdf.larger")}
          disabled={zoom === ZOOMS.length - 1}
          onClick={() => setZoom(zoom + 1)}
        />
      </Footer>
    </>
  );
}

/** The element's width while it is within a pane's height of being seen, and otherwise 0. */
function useWidthWhenNear(element: HTMLElement | null): number {
  const [width, setWidth] = useState(0);
  useEffect(() => {
    if (!element) return;
    let timer: ReturnType<typeof setTimeout>;
    const sizes = new ResizeObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(() => setWidth(element.clientWidth), SETTLE_MS);
    });
    const sight = new IntersectionObserver(
      (entries) => {
        const isNear = entries.at(-1)!.isIntersecting;
        clearTimeout(timer);
        setWidth(isNear ? element.clientWidth : 0);
        if (isNear) sizes.observe(element);
        else sizes.disconnect();
      },
      { root: element.closest("[data-pane]"), rootMargin: "100% 0px" },
    );
    sight.observe(element);
    return () => {
      clearTimeout(timer);
      sight.disconnect();
      sizes.disconnect();
    };
  }, [element]);
  return width;
}

function Page({ pdf, number, likelyShape }: { pdf: PDFDocumentProxy; number: number; likelyShape: number }) {
  const [frame, setFrame] = useState<HTMLElement | null>(null);
  const host = useRef<HTMLDivElement>(null);
  const [shape, setShape] = useState<number>();
  const [failure, setFailure] = useState<string>();
  const width = useWidthWhenNear(frame);

  useEffect(() => {
    if (width === 0) return host.current?.replaceChildren();
    let isCurrent = true;
    let drawing: RenderTask | undefined;
    async function draw() {
      const page = await pdf.getPage(number);
      if (!isCurrent) return;
      const whole = page.getViewport({ scale: 1 });
      const scale = width / whole.width;
      // Twice as fine as the screen, to stay sharp when the canvas is zoomed in.
      const fine = Math.min(scale * 2 * devicePixelRatio, Math.sqrt(MAX_PIXELS / whole.width / whole.height));
      const viewport = page.getViewport({ scale: fine });
      const canvas = document.createElement("canvas");
      Object.assign(canvas, { width: viewport.width, height: viewport.height, className: "absolute size-full" });
      await (drawing = page.render({ canvas, viewport })).promise;
      if (!isCurrent) return;

      const container = Object.assign(document.createElement("div"), { className: "pdf-text select-text" });
      container.style.setProperty("--total-scale-factor", String(scale * page.userUnit));
      host.current?.replaceChildren(canvas, container);
      setShape(whole.width / whole.height);
      setFailure(undefined);
      const textContentSource = page.streamTextContent();
      await new TextLayer({ container, textContentSource, viewport: page.getViewport({ scale }) }).render();
      page.cleanup();
    }
    // A document that the file's next version has replaced fails all that it was doing.
    draw().catch((cause) => isCurrent && !pdf.loadingTask.destroyed && setFailure(toApiError(cause).message));
    return () => {
      isCurrent = false;
      drawing?.cancel();
    };
  }, [pdf, number, width]);

  return (
    <div
      ref={setFrame}
      role="group"
      aria-label={t("viewers.pdf.page", { number })}
      style={{ aspectRatio: shape ?? likelyShape }}
      className="relative bg-on-fill outline outline-line"
    >
      <div ref={host} />
      {failure && (
        <p className="relative bg-surface p-2 text-sm text-danger">{t("common.drawFailed", { message: failure })}</p>
      )}
    </div>
  );
}
