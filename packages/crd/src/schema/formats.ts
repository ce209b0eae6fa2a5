// The server's checks of formats are loose in many small ways. So only a value that is clearly right or clearly wrong
// is judged here.

interface Format {
  example: string;
  /** Whatever matches this is accepted. */
  valid?: RegExp;
  /** Whatever is accepted matches this. */
  needs: RegExp;
}

const date = String.raw`\d{4}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])`;
const octet = String.raw`(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const ipv4 = String.raw`${octet}(\.${octet}){3}`;
const whole = (source: string): RegExp => new RegExp(`^${source}$`);
const uuidOf = (version: number): Format => ({
  example: `00000000-0000-${version}000-8000-000000000000`,
  needs: /^[\da-f-]{32,36}$/i,
});

/** By the name without its dashes, as the server looks them up. It ignores any other format. */
const formats: Record<string, Format> = {
  bsonobjectid: { example: "0".repeat(24), valid: /^[\da-f]{24}$/, needs: /^[\da-f]{24}$/i },
  byte: { example: "YQ==", valid: /^([a-zA-Z\d+/]{4})+$/, needs: /^[\w+/=\s-]*$/ },
  cidr: { example: "10.0.0.0/8", valid: whole(`${ipv4}/(3[0-2]|[12]?\\d)`), needs: /\/\d/ },
  creditcard: { example: "4111111111111111", needs: /\d/ },
  date: { example: "2026-01-02", valid: whole(date), needs: /^\d{4}-\d\d-\d\d$/ },
  datetime: {
    example: "2026-01-02T03:04:05Z",
    valid: whole(String.raw`${date}T([01]\d|2[0-3])(:[0-5]\d){2}(\.\d+)?(Z|[+-]\d\d:\d\d)`),
    needs: /^\d{4}-\d\d-\d\dt/i,
  },
  duration: { example: "1s", valid: /^(\d{1,5}(h|m|s|ms))+$/, needs: /\d/ },
  email: { example: "a@example.com", valid: /^\w+@\w+(\.\w+)+$/, needs: /@/ },
  hexcolor: { example: "#000000", needs: /^#?[\da-f]{3,6}$/i },
  hostname: { example: "example.com", valid: /^([a-z][a-z\d]{1,40}\.){1,4}[a-z]{2,20}$/, needs: /^[^\s!/]+$/ },
  ipv4: { example: "10.0.0.1", valid: whole(ipv4), needs: /\d\.\d/ },
  ipv6: { example: "::1", needs: /:.*:/ },
  isbn: { example: "0321751043", needs: /\d/ },
  isbn10: { example: "0321751043", needs: /\d/ },
  isbn13: { example: "9780321751041", needs: /\d/ },
  k8slongname: { example: "a", valid: /^[a-z\d]{1,63}$/, needs: /^[a-z\d.-]+$/ },
  k8sshortname: { example: "a", valid: /^[a-z\d]{1,63}$/, needs: /^[a-z\d-]+$/ },
  mac: { example: "00:00:5e:00:53:01", needs: /^[\da-f:.-]{12,}$/i },
  rgbcolor: { example: "rgb(0,0,0)", needs: /^rgb/ },
  ssn: { example: "111-11-1111", needs: /\d/ },
  uri: { example: "https://example.com", valid: /^https?:\/\/[a-z\d.]+(\/[\w./-]*)?$/, needs: /^[/*]|:/ },
  uuid: { ...uuidOf(4), valid: /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/ },
  uuid3: uuidOf(3),
  uuid4: uuidOf(4),
  uuid5: uuidOf(5),
};

export function formatNamed(name: unknown): Format | undefined {
  const key = String(name).replaceAll("-", "");
  return Object.hasOwn(formats, key) ? formats[key] : undefined;
}

export function isOfFormat(text: string, name: unknown): boolean | undefined {
  const format = formatNamed(name);
  if (!format || text === format.example || format.valid?.test(text)) return true;
  return format.needs.test(text) ? undefined : false;
}
