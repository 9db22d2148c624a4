import { type ReactElement, type ReactNode, useLayoutEffect } from "react";
import { useKeys } from "./use-keys.ts";
import { useStored } from "./use-stored.ts";

export function TopBar({ children }: { children: ReactNode }): ReactElement {
  const [theme, setTheme] = useStored<string>(localStorage, "theme", "");
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = theme;
  }, [theme]);
  const toggle = (): void => {
    const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    setTheme((theme || usual) === "dark" ? "light" : "dark");
  };
  useKeys({ t: toggle });
  return (
    <header className="top">
      <span className="brand">
        <svg viewBox="0 0 24 24" aria-hidden="true">
          <path d="M2 18h20" />
          <path d="M6 18c7 0 5-12 14-12" />
        </svg>
        offpath
      </span>
      {children}
      <button type="button" className="quiet" onClick={toggle} aria-label="Light or dark" title="Light or dark (T)">
        ◐
      </button>
    </header>
  );
}
