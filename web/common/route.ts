import { useSyncExternalStore } from "react";
import { type Query, withQuery } from "./api.ts";

function subscribe(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

interface Route {
  readonly page: string;
  readonly query: Record<string, string | undefined>;
}

function routeIn(hash: string): Route {
  const [page, query] = hash.slice(1).split("?");
  return { page, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** The page and its settings live in the address, so that Back, reloading and bookmarks work. */
export function useRoute(): Route {
  return routeIn(useSyncExternalStore(subscribe, () => location.hash));
}

/** The row of a table's cursor, whatever the address holds. */
export function rowIn(query: Route["query"]): number {
  return Math.max(0, Math.floor(Number(query.row)) || 0);
}

export function linkTo(page: string, query?: Query): string {
  return withQuery(`#${page}`, query);
}

export function go(page: string, query?: Query): void {
  location.hash = linkTo(page, query);
}

/** Changes some of a page's settings without a step in the history, unless the user has left that page. */
export function adjust(page: string, changes: Query): void {
  const now = routeIn(location.hash);
  if (now.page !== page) return;
  history.replaceState(null, "", linkTo(page, { ...now.query, ...changes }));
  dispatchEvent(new HashChangeEvent("hashchange"));
}
