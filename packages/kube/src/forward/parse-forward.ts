import { quoted, UsageError } from "@slipway/core";

export interface Forward {
  service: string;
  namespace?: string;
  /** The number or the name of one of the Service's ports. */
  port: string;
  /** 0 for any free port. */
  localPort: number;
  /** The variable that gets the local address, and the text before and after that address. */
  variable?: { name: string; scheme: string; path: string };
}

const name = String.raw`[a-z\d](?:[-a-z\d]*[a-z\d])?`;
const address = new RegExp(
  String.raw`^(?:(?:svc|services?)/)?(${name})(?:\.(${name})(?:\.svc(?:\.cluster\.local)?)?)?(?::|\s+)(?:(\d+):)?(${name})$`,
);

/** `SERVICE[.NAMESPACE]:[LOCAL:]PORT`, or the same within `VARIABLE=[SCHEME://]…[/PATH]`. */
export function parseForward(text: string): Forward {
  const [, variable, scheme = "", inner = text, path = ""] =
    /^([A-Za-z_]\w*)\s*=\s*([a-z\d+]+:\/\/)?(.+?[:\s][\w:-]+)(\/\S*)?$/i.exec(text) ?? [];
  const [, service, namespace, local, port] = address.exec(inner.toLowerCase()) ?? [];
  const refuse = (why: string): UsageError =>
    new UsageError({
      // A URL may hold a password.
      message: `${text.includes("@") ? "An entry" : quoted(text)} ${why}.`,
      fix: "Write SERVICE:PORT, SERVICE:LOCAL_PORT:PORT, or VARIABLE=http://SERVICE:PORT.",
    });
  if (!service || !port) throw refuse("does not name both a Service and its port");
  const isNumber = /^\d+$/.test(port);
  if ([local, isNumber ? port : undefined].some((one) => one && (Number(one) < 1 || Number(one) > 65_535)))
    throw refuse("has a port that is not between 1 and 65535");
  if (!variable && !local && !isNumber) throw refuse("has no local port");
  return {
    service,
    namespace,
    port,
    localPort: Number(local ?? (variable ? 0 : port)),
    variable: variable ? { name: variable, scheme, path } : undefined,
  };
}
