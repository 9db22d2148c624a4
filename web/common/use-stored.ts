import { useReducer } from "react";

/** State that outlives the page. An empty text is not kept. */
export function useStored<Text extends string = string>(
  storage: Storage,
  name: string,
  usual: Text,
): [Text, (value: Text) => void] {
  const key = `offpath ${name}`;
  const [, render] = useReducer((count: number) => count + 1, 0);
  const keep = (next: Text): void => {
    if (next) storage.setItem(key, next);
    else storage.removeItem(key);
    render();
  };
  return [(storage.getItem(key) as Text | null) ?? usual, keep];
}
