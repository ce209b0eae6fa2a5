/** Masking "1" or "true" would garble every log and hide nothing. */
const tooCommon = /^(.{0,3}|true|false)$/is;

/** The values that must not be shown, in each form that a tool may print them in. */
export class Secrets {
  readonly #forms = new Set<string>();
  readonly #announce: (form: string) => void;

  /** `announce` tells the Actions runner of each form, so that later steps mask it too. */
  constructor(announce: (form: string) => void = () => undefined) {
    this.#announce = announce;
  }

  add(secret: string): void {
    const whole = secret.trim();
    if (tooCommon.test(whole)) return;
    const lines = whole.split(/[\r\n]+/).map((line) => line.trim());
    const encoded = [
      JSON.stringify(whole).slice(1, -1),
      encodeURIComponent(whole.toWellFormed()),
      Buffer.from(whole).toString("base64"),
    ];
    for (const form of [...lines, ...encoded]) {
      if (tooCommon.test(form) || this.#forms.has(form)) continue;
      this.#forms.add(form);
      this.#announce(form);
    }
  }

  /** Marks before it replaces, so that secrets that overlap leave no part of either. */
  redact(text: string): string {
    const spans: [number, number][] = [];
    for (const form of this.#forms) {
      for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) spans.push([at, at + form.length]);
    }
    let [shown, position] = ["", 0];
    for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
      if (start >= position) shown += `${text.slice(position, start)}***`;
      position = Math.max(position, end);
    }
    return shown + text.slice(position);
  }

  /** Redacts every string in plain data, and keeps its shape. */
  redactData<T>(data: T): T {
    return JSON.parse(
      JSON.stringify(data, (_, value: unknown) => (typeof value === "string" ? this.redact(value) : value)),
    ) as T;
  }
}
