import { useSyncExternalStore } from "react";
import { type Query, withQuery } from "./api.ts";

function subscribe(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

/** The page and its settings live in the address, so that Back, reloading and bookmarks work. */
export function useRoute(): { page: string; query: Record<string, string | undefined> } {
  const [page, query] = useSyncExternalStore(subscribe, () => location.hash)
    .slice(1)
    .split("?");
  return { page, query: Object.fromEntries(new URLSearchParams(query)) };
}

export function linkTo(page: string, query?: Query): string {
  return withQuery(`#${page}`, query);
}

export function go(page: string, query?: Query): void {
  location.hash = linkTo(page, query);
}

/** Changes a page's settings without a step in the history. */
export function adjust(page: string, query: Query): void {
  history.replaceState(null, "", linkTo(page, query));
  dispatchEvent(new HashChangeEvent("hashchange"));
}
