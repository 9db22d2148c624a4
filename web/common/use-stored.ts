import { useState } from "react";

/** State that outlives the page. An empty text is not kept. */
export function useStored<Text extends string = string>(
  storage: Storage,
  name: string,
  usual: Text,
): [Text, (value: Text) => void] {
  const key = `offpath ${name}`;
  const [value, setValue] = useState((storage.getItem(key) as Text | null) ?? usual);
  const keep = (next: Text): void => {
    if (next) storage.setItem(key, next);
    else storage.removeItem(key);
    setValue(next);
  };
  return [value, keep];
}
