import { useReducer } from "react";

/** State that outlives the page. An empty text is not kept. */
export function useStored<Text extends string = string>(
  storage: Storage,
  name: string,
  usual: Text,
): [Text, (value: Text | ((now: Text) => Text)) => void] {
  const key = `offpath ${name}`;
  const [, render] = useReducer((count: number) => count + 1, 0);
  const read = (): Text => (storage.getItem(key) as Text | null) ?? usual;
  const keep = (value: Text | ((now: Text) => Text)): void => {
    const next = typeof value === "function" ? value(read()) : value;
    if (next) storage.setItem(key, next);
    else storage.removeItem(key);
    render();
  };
  return [read(), keep];
}
