import { createHash, timingSafeEqual } from "node:crypto";
import type { MiddlewareHandler } from "hono";
import { getCookie, setCookie } from "hono/cookie";

/** Pages load nothing from elsewhere. Charts set their styles inline. */
const HEADERS = Object.entries({
  "Content-Security-Policy":
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "X-Content-Type-Options": "nosniff",
  "Referrer-Policy": "same-origin",
  "Cache-Control": "no-store",
});

export function isLoopback(hostname: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(hostname);
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

/**
 * Keeps other web sites out and, given a token, everyone who lacks it. Without a token the Host must be a loopback
 * name, or a site could reach the server by pointing its own name at 127.0.0.1.
 */
export function guard(token: string | undefined): MiddlewareHandler {
  const expected = token === undefined ? undefined : digest(token);
  const isRight = (given?: string): boolean => !!given && !!expected && timingSafeEqual(digest(given), expected);
  // Cookies are shared by all ports of a host, so each token has a name of its own.
  const cookie = `offpath-${digest(`cookie ${token}`).toString("hex", 0, 4)}`;
  return async (c, next) => {
    for (const [name, value] of HEADERS) c.header(name, value);
    const [host = "", origin] = [c.req.header("host"), c.req.header("origin")];
    if (!expected && !isLoopback(host.replace(/:\d+$/, ""))) {
      return c.json({ error: "This server answers to localhost only. For other names, start it with --token." }, 403);
    }
    const fromElsewhere = /^(cross|same)-site$/.test(c.req.header("sec-fetch-site") ?? "") && c.req.path !== "/";
    if (fromElsewhere || (origin !== undefined && origin.replace(/^https?:\/\//, "") !== host.toLowerCase())) {
      return c.json({ error: "Requests from other web sites are refused." }, 403);
    }
    if (!expected || c.req.path === "/health") return next();
    if (c.req.path === "/" && isRight(c.req.query("token"))) {
      // Lax lets a link in a message open the app. The checks above keep other sites from using the cookie.
      setCookie(c, cookie, token ?? "", { httpOnly: true, sameSite: "Lax" });
      return c.redirect("/");
    }
    if (isRight(c.req.header("authorization")?.replace(/^Bearer /i, "") ?? getCookie(c, cookie))) return next();
    const error = "This server needs its token. Open the address that it printed, or send Authorization: Bearer TOKEN.";
    return c.json({ error }, 401, { "WWW-Authenticate": "Bearer" });
  };
}
