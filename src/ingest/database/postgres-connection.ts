import pg from "pg";
import { fileError, InputError, messageOf } from "../../core/errors.ts";
import { addressParts, isSetting } from "./address.ts";

const CONNECT_SECONDS = 10;
const NO_TLS = "The server does not support SSL connections";
const PASSWORD_REMEDY =
  "Check the user, and give the password in PGPASSWORD, or in the address with any % written as %25.";

export interface Connection {
  readonly client: pg.Client;
  /** How long to wait for the server, in milliseconds. */
  readonly patience: number;
}

/** Connects as psql would: the PG variables fill what the address leaves out, and TLS is used if the server has it. */
export async function connect(address: string, name: string): Promise<Connection> {
  const { user, password, place, parameters } = addressParts(address);
  const [host, database = ""] = place.split(/\/(.*)/s);
  const settings = new Map(Object.entries({ user, password }).map(([key, value]) => [key, decoded(value)]));
  for (const parameter of parameters) {
    const [key, value = ""] = parameter.split(/=(.*)/s);
    if (isSetting(parameter) || key === "password") settings.set(key, decoded(value));
  }
  const patience = 1000 * (Number(settings.get("connect_timeout") ?? process.env.PGCONNECT_TIMEOUT) || CONNECT_SECONDS);
  const attempt = async (sslmode: string): Promise<Connection> => {
    const all = [...settings, ["sslmode", sslmode], ["uselibpqcompat", "true"]];
    const query = all.map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&");
    const client = new pg.Client({
      connectionString: `postgres://${host}/${encodeURI(decoded(settings.get("dbname") ?? database))}?${query}`,
      connectionTimeoutMillis: patience,
      keepAlive: true,
      keepAliveInitialDelayMillis: patience,
      fallback_application_name: "offpath",
    });
    // The query that is running hears of the failure too.
    client.on("error", () => {});
    await client.connect().catch((error) => {
      client.connection.stream.destroy();
      throw error;
    });
    return { client, patience };
  };
  const isAsked = /^(true|1)$/.test(settings.get("ssl") ?? "");
  const sslmode = settings.get("sslmode") ?? (isAsked ? "verify-full" : process.env.PGSSLMODE) ?? "prefer";
  try {
    if (sslmode !== "prefer" && sslmode !== "allow") return await attempt(sslmode);
    return await attempt("prefer").catch((error) =>
      error.message === NO_TLS ? attempt("disable") : Promise.reject(error),
    );
  } catch (error) {
    throw connectionFault(name, error, patience);
  }
}

/** A % that starts no code is meant as itself. */
function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function connectionFault(name: string, error: unknown, patience: number): unknown {
  const { code = "", path } = error as NodeJS.ErrnoException;
  // A certificate that the address names.
  if (path) return fileError(path, error);
  const fault = (kind: string, text: string): InputError =>
    new InputError(kind, `${name}: ${text}`, { file: name, reason: code });
  const problem = messageOf(error) || code;
  if (code === "28P01" || /password/i.test(problem))
    return fault("database-login-refused", `the password is wrong or missing. ${PASSWORD_REMEDY}`);
  if (code === "ERR_INVALID_URL")
    return fault("not-an-address", "this is no address. Write it like postgres://user@host:5432/database.");
  const remedy = "Check the host and the port, and that the server runs.";
  if (/^(ECONNREFUSED|ENOENT)$/.test(code))
    return fault("database-unreachable", `the connection was refused. ${remedy}`);
  if (/^(ENOTFOUND|EAI_AGAIN)$/.test(code)) return fault("database-unreachable", `the host is not known. ${remedy}`);
  if (/timeout/i.test(problem))
    return fault("database-unreachable", `no answer came in ${patience / 1000} s. ${remedy}`);
  return fault("database-not-connected", `cannot connect: ${problem.replace(/\.$/, "")}. Check the address.`);
}
