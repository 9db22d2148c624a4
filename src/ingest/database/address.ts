// Addresses are cut by hand, since people paste passwords with @, /, ? or # in them, which a URL parser takes for a host.

/** Also as JDBC and SQLAlchemy write it. */
const POSTGRES = /^(jdbc:)?postgres(ql)?(\+\w+)?:\/\//i;
/** The parameters that hold no secret and that a connection follows. */
const SETTINGS = `host port dbname user options application_name connect_timeout ssl sslmode sslcert sslkey sslrootcert
  sslnegotiation`.split(/\s+/);
const KNOWN_PARAMETER = new RegExp(`[?&](${SETTINGS.join("|")}|(ssl)?password)=`, "i");

/** The parts of `scheme://user:password@place?parameters`, each as it was written. */
export interface Address {
  readonly scheme: string;
  readonly user: string;
  readonly password: string;
  /** The host, the port and the database. */
  readonly place: string;
  /** Each as name=value. */
  readonly parameters: readonly string[];
}

export function isDatabaseAddress(path: string): boolean {
  return POSTGRES.test(path);
}

export function addressParts(address: string): Address {
  const scheme = address.slice(0, address.indexOf("://") + 3);
  const rest = address.slice(scheme.length);
  // An @ in a parameter does not end the password.
  const at = rest.lastIndexOf("@", KNOWN_PARAMETER.exec(rest)?.index);
  const [user, password = ""] = rest.slice(0, Math.max(0, at)).split(/:(.*)/s);
  const [place, parameters] = rest.slice(at + 1).split(/[?&;](.*)/s);
  return { scheme, user, password, place, parameters: parameters?.split(/&(?=\w+=)/) ?? [] };
}

export function isSetting(parameter: string): boolean {
  return SETTINGS.includes(parameter.split("=")[0]);
}

/** An address as it may be shown and stored, also one of a kind that cannot be read. The path of a file stays as it is. */
export function withoutPassword(path: string): string {
  if (!path.includes("://")) return path.replace(/[\s;](password|pwd)\s*=.*/is, "");
  const { scheme, user, place, parameters } = addressParts(path);
  const settings = parameters.filter(isSetting).join("&");
  // Without its host, "user:password" is all that is left.
  const shownPlace = place.replace(/^([^/:[]*):(?!\d*([/,]|$)).*/s, "$1");
  return `${scheme}${user && `${user}@`}${shownPlace}${settings && `?${settings}`}`;
}
