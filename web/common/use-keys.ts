import { useEffect, useEffectEvent } from "react";

/** Holding a key down repeats only these, so that it can never answer a run of cases. */
const REPEATABLE = /^(j|k|[.,]|arrow(up|down))$/;

/** Runs a handler for a plain key, named in lower case, unless the user is typing or a dialog is open. */
export function useKeys(handlers: Record<string, (() => unknown) | undefined>): void {
  const onKey = useEffectEvent((event: KeyboardEvent): void => {
    const key = event.key?.toLowerCase();
    const target = event.target as HTMLElement;
    const isTyping = target.closest("input:not([type=radio], [type=checkbox], [type=file]), textarea, select");
    if (isTyping && key === "escape") {
      event.preventDefault();
      target.blur();
    }
    if (isTyping || document.querySelector("dialog[open]") || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!Object.hasOwn(handlers, key) || !handlers[key] || (key === "enter" && target.closest("a, button"))) return;
    event.preventDefault();
    if (!event.repeat || REPEATABLE.test(key)) handlers[key]();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
