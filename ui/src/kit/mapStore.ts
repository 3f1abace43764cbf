// A store that holds a value for each of some keys.

import { create } from "zustand";

export function createMapStore<T>() {
  const store = create<ReadonlyMap<string, T>>(() => new Map());
  return Object.assign(store, {
    get: (key: string) => store.getState().get(key),
    /** Without a value, the key is removed. */
    set(key: string, value?: T) {
      const next = new Map(store.getState());
      if (value === undefined) next.delete(key);
      else next.set(key, value);
      store.setState(next, true);
    },
  });
}
