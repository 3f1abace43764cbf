// Scrolls a list up smoothly, in relative steps.
//
// Each message that is first measured above the view makes the list correct its position, which ends the browser's own
// smooth scroll. Through messages that had not been seen, the wheel went a third as far as it should.

import { isMac } from "../../../kit/shortcuts";

/** In so long it covers about two thirds of what is left. */
const EASE_MS = 45;
/** A touchpad's steps are smaller than this, and like all on macOS they are not animated. */
const NOTCH = 30;
/** Of the view's height. */
const PAGE = 0.875;

export class Glide {
  readonly #view: HTMLElement;
  #left = 0;
  #frame?: number;

  constructor(view: HTMLElement, signal: AbortSignal) {
    this.#view = view;
    view.addEventListener("wheel", (event) => this.#wheeled(event), { passive: false, signal });
    view.addEventListener("keydown", (event) => this.#pressed(event), { signal });
    view.addEventListener("pointerdown", this.stop, { signal });
    signal.addEventListener("abort", this.stop);
  }

  readonly stop = () => {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    [this.#left, this.#frame] = [0, undefined];
  };

  #wheeled(event: WheelEvent) {
    const { deltaY, deltaMode, ctrlKey, shiftKey } = event;
    if (deltaY > 0) this.stop();
    else if (!isMac && !ctrlKey && !shiftKey && deltaMode === WheelEvent.DOM_DELTA_PIXEL && -deltaY >= NOTCH) {
      this.#takeOver(event, -deltaY);
    }
  }

  #pressed(event: KeyboardEvent) {
    if (event.key === "PageUp" && !event.ctrlKey) this.#takeOver(event, this.#view.clientHeight * PAGE);
    else this.stop();
  }

  #takeOver(event: Event, pixels: number) {
    const path = event.composedPath();
    const isInners = path.slice(0, path.indexOf(this.#view)).some((it) => it instanceof Element && it.scrollTop > 0);
    if (isInners) return;
    event.preventDefault();
    this.#left += pixels;
    if (this.#frame === undefined) this.#next(performance.now());
  }

  #next(before: number) {
    this.#frame = requestAnimationFrame(() => {
      const now = performance.now();
      const share = matchMedia("(prefers-reduced-motion)").matches ? 1 : 1 - Math.exp((before - now) / EASE_MS);
      const step = Math.ceil(this.#left * share);
      this.#view.scrollTop -= step;
      this.#left -= step;
      if (this.#left > 0) this.#next(now);
      else this.stop();
    });
  }
}
