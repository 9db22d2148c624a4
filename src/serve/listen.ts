import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { hostname } from "node:os";
import { createAdaptorServer } from "@hono/node-server";
import { builtFile } from "../core/built-file.ts";
import { checkWhole } from "../core/checks.ts";
import { InputError } from "../core/errors.ts";
import { option, said } from "../core/messages.ts";
import { quoted } from "../core/words.ts";
import { Api } from "./api.ts";

export interface ServeOptions {
  /** 0 takes any free port. */
  readonly port?: number;
  /** 127.0.0.1 by default. */
  readonly host?: string;
  /** By default a random one, which is kept with the state. */
  readonly token?: string;
}

export interface Served {
  /** The address of the page, which holds the token. */
  readonly url: string;
  /** For the header `Authorization: Bearer TOKEN`. */
  readonly token: string;
  close(): Promise<void>;
}

export interface Site {
  /** The name of its built page. */
  readonly page: "review" | "monitor";
  /** Taken if no port is given and it is free. */
  readonly usualPort: number;
  /** Asked for if no token is given. */
  readonly keptToken: () => Promise<string>;
  readonly addRoutes: (api: Api) => void;
}

export function checkServeOptions({ port, host, token }: ServeOptions): void {
  checkWhole("port", port, 0, 65_535);
  if (host === "")
    throw new InputError(
      "bad-host",
      said`${option("host")} is empty. Give it an address such as 127.0.0.1 or 0.0.0.0.`,
      { host },
    );
  if (token !== undefined && !/^[\w.~+/=-]{16,}$/.test(token)) {
    throw new InputError("weak-token", "The token needs at least 16 letters or digits, without spaces.");
  }
}

export async function listen({ page, usualPort, keptToken, addRoutes }: Site, options: ServeOptions): Promise<Served> {
  const { host = "127.0.0.1", port = usualPort } = options;
  const token = options.token ?? (await keptToken());
  const api = new Api(`offpath ${page}`, token);
  addRoutes(api);
  for (const [path, ending, type] of [
    ["/", "html", "text/html"],
    ["/app.js", "js", "text/javascript"],
    ["/app.css", "css", "text/css"],
  ]) {
    const content = readFileSync(builtFile(ending === "html" ? "web/index.html" : `web/${page}.${ending}`));
    api.app.get(path, (c) => c.body(content, 200, { "Content-Type": `${type}; charset=utf-8` }));
  }
  // A large upload may take longer than Node's five minutes. The library must leave a program's globals alone.
  const how = { fetch: api.app.fetch, serverOptions: { requestTimeout: 3_600_000 }, overrideGlobalObjects: false };
  const server = createAdaptorServer(how) as Server;
  const bind = (wanted: number): Promise<unknown> => once(server.listen(wanted, host), "listening");
  await bind(port)
    .catch((error) => (error.code === "EADDRINUSE" && options.port === undefined ? bind(0) : Promise.reject(error)))
    .catch(({ code }) => {
      const why = { EADDRINUSE: "is in use", EACCES: "needs more rights" }[code as string];
      if (why)
        throw new InputError("port-unavailable", said`Port ${port} ${why}. Give ${option("port")} another.`, {
          port,
          reason: code,
        });
      throw new InputError("bad-host", said`${option("host")} ${quoted(host)} is not an address of this machine.`, {
        host,
      });
    });
  const name = host === "0.0.0.0" || host === "::" ? hostname() : host.includes(":") ? `[${host}]` : host;
  // Programs append routes to the default address, which a query would swallow.
  const isDefault = options.token === undefined && /^(localhost|127(\.\d{1,3}){3}|::1)$/i.test(host);
  const signIn = isDefault ? `token/${token}/` : `?token=${encodeURIComponent(token)}`;
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}/${signIn}`,
    token,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
