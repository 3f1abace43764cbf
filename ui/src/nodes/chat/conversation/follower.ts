// Keeps a list at its end for as long as the reader is there, and notes their place when they are not.

import type { VirtualizerHandle } from "virtua";
import { create } from "zustand";
import { Glide } from "./glide";
import type { Reading } from "./readings";

/** Scroll positions are rounded. */
const SLACK = 4;
/** For so long after the reader's wheel, key or touch, a scroll is theirs. */
const GESTURE_MS = 1000;

const goesUp = ({ key, shiftKey }: KeyboardEvent) =>
  key === "ArrowUp" || key === "PageUp" || (shiftKey && (key === "Tab" || key === " "));

export class Follower {
  /** Whether the end is out of view. */
  readonly useIsAway = create(() => false);
  readonly #reading: Reading;
  #view?: HTMLElement;
  #list?: VirtualizerHandle;
  #glide?: Glide;
  #isFollowing: boolean;
  /** What the pointer is held on. Nothing moves from under it meanwhile. */
  #held?: "scrollbar" | "content";
  #lastTop = 0;
  #gestureAt = -Infinity;

  constructor(reading: Reading) {
    this.#reading = reading;
    this.#isFollowing = !reading.place;
  }

  /** `tail` is what `view` holds after the list. Returns what detaches it. */
  attach(view: HTMLElement, list: VirtualizerHandle, tail: Element) {
    [this.#view, this.#list] = [view, list];
    const { place } = this.#reading;
    if (place) list.scrollToIndex(place.index, { offset: place.offset });
    else this.#pin();
    this.useIsAway.setState(!!place, true);

    const listening = new AbortController();
    this.#glide = new Glide(view, listening.signal);
    const options = { passive: true, signal: listening.signal };
    view.addEventListener("scroll", () => this.#scrolled(), options);
    view.addEventListener("wheel", ({ deltaY }) => this.#wheeled(deltaY), options);
    const gestured = () => (this.#gestureAt = performance.now());
    view.addEventListener("touchmove", gestured, options);
    view.addEventListener("keydown", (event) => goesUp(event) && gestured(), options);
    view.addEventListener("pointerdown", ({ button, target }) => button === 0 && this.#pressed(target), options);
    // A scrollbar may keep the release to itself.
    for (const type of ["pointerup", "pointercancel", "pointermove"] as const) {
      window.addEventListener(type, ({ buttons }) => this.#held && !buttons && this.#released(), options);
    }
    view.addEventListener("click", ({ target }) => this.#clicked(target), options);
    const sizes = new ResizeObserver(this.resized);
    sizes.observe(tail);
    return () => {
      listening.abort();
      sizes.disconnect();
      this.#view = this.#list = undefined;
    };
  }

  readonly resized = () => {
    if (!this.#view) return;
    if (!this.#isFollowing) this.#note();
    else if (!this.#held) this.#pin();
  };

  readonly toEnd = () => {
    this.#glide?.stop();
    this.#gestureAt = -Infinity;
    this.#isFollowing = true;
    this.#pin();
  };

  toStart() {
    this.#isFollowing = false;
    this.#list?.scrollToIndex(0);
  }

  get #distance() {
    const { scrollHeight, scrollTop, clientHeight } = this.#view!;
    return scrollHeight - scrollTop - clientHeight;
  }

  #pin() {
    if (!this.#view) return;
    if (this.#distance >= 1) this.#view.scrollTop = this.#view.scrollHeight;
    this.#lastTop = this.#view.scrollTop;
    this.#note();
  }

  #scrolled() {
    const { scrollTop, clientHeight } = this.#view!;
    const rise = this.#lastTop - scrollTop;
    this.#lastTop = scrollTop;
    // A change of layout moves it too, though not far.
    const isTheirs =
      this.#held === "scrollbar" || performance.now() - this.#gestureAt < GESTURE_MS || rise > clientHeight / 2;
    if (this.#distance <= SLACK) this.#isFollowing ||= rise <= 0;
    else if (rise > 0 && isTheirs) this.#isFollowing = false;
    else if (rise > 0 && this.#isFollowing && !this.#held) this.#pin();
    this.#note();
  }

  /** The next word would cut short a smooth scroll that has yet to move. */
  #wheeled(delta: number) {
    if (delta < 0) this.#gestureAt = performance.now();
    if (delta < 0 && this.#view!.scrollTop > 0) this.#isFollowing = false;
    else if (delta > 0 && this.#distance <= SLACK) this.#isFollowing = true;
  }

  #pressed(target: EventTarget | null) {
    this.#held = target === this.#view ? "scrollbar" : "content";
  }

  #released() {
    if (this.#held === "scrollbar") this.#gestureAt = performance.now();
    this.#held = undefined;
    const selection = getSelection();
    if (selection && !selection.isCollapsed && this.#view!.contains(selection.anchorNode)) this.#isFollowing = false;
    this.resized();
  }

  /** What is unfolded is about to be read from its start. */
  #clicked(target: EventTarget | null) {
    if (!(target instanceof Element) || !target.closest("[data-fold]:not([aria-expanded=true])")) return;
    if (this.#view!.scrollTop > 0) this.#isFollowing = false;
  }

  #note() {
    const [view, list] = [this.#view!, this.#list!];
    this.useIsAway.setState(!this.#isFollowing && this.#distance > SLACK, true);
    if (this.#isFollowing) return this.#reading.rememberPlace();
    // Before the list has measured the view, it has not gone to the place yet.
    if (!list.viewportSize) return;
    const index = list.findItemIndex(view.scrollTop);
    this.#reading.rememberPlace({ index, offset: view.scrollTop - list.getItemOffset(index) });
  }
}
