import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import { getPath } from "hono/utils/url";
import { message } from "../core/messages.ts";
import { failure } from "./failure.ts";
import { splitPath } from "./token.ts";

/** Pages load nothing from elsewhere. Charts set their styles inline. */
const HEADERS = Object.entries({
  "Content-Security-Policy":
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "same-origin",
  "Cache-Control": "no-store",
});

const SIGNED_IN_SECONDS = 90 * 86_400;

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/** Keeps out other web sites, and everyone who lacks the token. */
export function guard(token: string): MiddlewareHandler {
  const expected = digest(token);
  const isRight = (given?: string): boolean => !!given && timingSafeEqual(digest(given), expected);
  // Cookies are shared by all ports of a host, so each token has a name of its own.
  const cookie = `offpath-${digest(`cookie ${token}`).toString("hex", 0, 4)}`;
  return async (c, next) => {
    for (const [name, value] of HEADERS) c.header(name, value);
    const [host = "", origin] = [c.req.header("host"), c.req.header("origin")];
    const isPage = c.req.path === "/";
    const fromElsewhere = /^(cross|same)-site$/.test(c.req.header("sec-fetch-site") ?? "") && !isPage;
    if (fromElsewhere || (origin !== undefined && origin.replace(/^https?:\/\//, "") !== host.toLowerCase())) {
      return failure(c, 403, message("other-site", "Requests from other web sites are refused."));
    }
    if (c.req.path === "/health") return next();
    const isInPath = isRight(splitPath(getPath(c.req.raw)).token);
    const isBrowser = isPage && !!c.req.header("accept")?.includes("text/html");
    const isInQuery = isPage && isRight(c.req.query("token"));
    const bearer = c.req.header("authorization")?.replace(/^Bearer /i, "");
    if (!isInPath && !isInQuery && !isRight(bearer ?? getCookie(c, cookie))) {
      const error =
        "This server needs its token. Open the address that it printed, or send Authorization: Bearer TOKEN.";
      c.header("WWW-Authenticate", "Bearer");
      return isBrowser ? c.text(error, 401) : failure(c, 401, message("token-needed", error));
    }
    // Lax lets a link in a message open the app. The checks above keep other sites from using the cookie.
    if (isPage) setCookie(c, cookie, token, { httpOnly: true, sameSite: "Lax", maxAge: SIGNED_IN_SECONDS });
    // This takes the token out of the address bar, and so out of the links that a reviewer passes on.
    return isInQuery || (isInPath && isBrowser) ? c.redirect("/") : next();
  };
}
