// Whether the page is as small as a phone, upright or on its side. The desktop window's least width is above that.

import { create } from "zustand";

export const useIsPhone = create<boolean>(() => false);

/** Lasts as long as the page. */
export function followPageSize() {
  const small = matchMedia("(width < 600px), (pointer: coarse) and (height < 500px)");
  function update() {
    document.documentElement.toggleAttribute("data-phone", small.matches);
    useIsPhone.setState(small.matches, true);
  }
  small.addEventListener("change", update);
  update();
}
