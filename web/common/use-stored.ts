import { useReducer } from "react";

/**
 * State that outlives the page. An empty text is not kept. What is in `localStorage` is only what a new tab starts
 * with, so that one tab never changes another.
 */
export function useStored<Text extends string = string>(
  storage: Storage,
  name: string,
  usual: Text,
): [Text, (value: Text | ((now: Text) => Text)) => void] {
  const key = `offpath ${name}`;
  const [, render] = useReducer((count: number) => count + 1, 0);
  if (storage === localStorage && sessionStorage.getItem(key) === null)
    sessionStorage.setItem(key, storage.getItem(key) ?? usual);
  const read = (): Text => (sessionStorage.getItem(key) as Text | null) ?? usual;
  const keep = (value: Text | ((now: Text) => Text)): void => {
    const next = typeof value === "function" ? value(read()) : value;
    for (const place of [storage, sessionStorage]) {
      if (next) place.setItem(key, next);
      else place.removeItem(key);
    }
    render();
  };
  return [read(), keep];
}
