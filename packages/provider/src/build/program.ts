// Reads from the first bytes of a file on which platform it can run.
import type { Platform } from "../names.ts";

export const headerBytes = 4096;

export interface Program {
  format: "ELF" | "Mach-O" | "PE" | "script" | "library";
  /** As Go names them. A universal binary for macOS has several. */
  archs: string[];
  /** Only the BSDs mark an ELF file as theirs. */
  os?: string;
}

const elfArchs: Record<number, string[]> = {
  3: ["386"],
  8: ["mips", "mipsle", "mips64", "mips64le"],
  21: ["ppc64", "ppc64le"],
  22: ["s390x"],
  40: ["arm"],
  62: ["amd64"],
  183: ["arm64"],
  243: ["riscv64"],
  258: ["loong64"],
};
const elfSystems: Record<number, string> = { 2: "netbsd", 9: "freebsd", 12: "openbsd" };
const machArchs: Record<number, string> = { 7: "386", 0x1000007: "amd64", 0x100000c: "arm64" };
const peArchs: Record<number, string> = { 0x14c: "386", 0x1c4: "arm", 0x8664: "amd64", 0xaa64: "arm64" };
const library: Program = { format: "library", archs: [] };

/** Nothing for a file that no system would start. */
export function programIn(start: Uint8Array): Program | undefined {
  const header = Buffer.concat([start], headerBytes);
  const begins = (magic: string): boolean => header.toString("latin1", 0, magic.length) === magic;
  if (begins("#!")) return { format: "script", archs: [] };
  if (begins("!<arch>")) return library;
  if (begins("\x7fELF")) {
    const read = (at: number): number => (header[5] === 2 ? header.readUInt16BE(at) : header.readUInt16LE(at));
    const hasEntry = header.subarray(24, header[4] === 2 ? 32 : 28).some(Boolean);
    return hasEntry ? { format: "ELF", archs: elfArchs[read(18)] ?? [], os: elfSystems[header[7] ?? 0] } : library;
  }
  if (begins("\xcf\xfa\xed\xfe") || begins("\xce\xfa\xed\xfe"))
    return header.readUInt32LE(12) === 2
      ? { format: "Mach-O", archs: [machArchs[header.readUInt32LE(4)] ?? []].flat() }
      : library;
  if (begins("\xca\xfe\xba\xbe")) {
    const parts = Array.from({ length: Math.min(header.readUInt32BE(4), 8) }, (_, index) => 8 + 20 * index);
    return { format: "Mach-O", archs: parts.flatMap((at) => machArchs[header.readUInt32BE(at)] ?? []) };
  }
  const pe = Math.min(header.readUInt32LE(60), headerBytes - 24);
  if (!begins("MZ") || header.toString("latin1", pe, pe + 4) !== "PE\0\0") return undefined;
  return header.readUInt16LE(pe + 22) & 0x2000
    ? library
    : { format: "PE", archs: [peArchs[header.readUInt16LE(pe + 4)] ?? []].flat() };
}

/** What the file is, if it does not run on the platform. */
export function misfitOf(program: Program | undefined, { os, arch }: Platform): string | undefined {
  if (program?.format === "library") return "a library";
  // Go has targets with other formats, for which there is no Terraform.
  if (/^(aix|plan9|js|wasip1)$/.test(os)) return undefined;
  if (!program) return "no program";
  const { format, archs } = program;
  if (format === "script") return os === "windows" ? "a script for Unix" : undefined;
  const wanted = { darwin: "Mach-O", ios: "Mach-O", windows: "PE" }[os] ?? "ELF";
  const isOwnSystem = format === wanted && (program.os ?? os) === os && (os !== "freebsd" || program.os === os);
  const isKnownArch = Object.values(elfArchs).flat().includes(arch);
  if (isOwnSystem && (archs.includes(arch) || !isKnownArch)) return undefined;
  const system = { ELF: program.os ?? "linux", "Mach-O": "darwin", PE: "windows" }[format];
  return `a program for ${system}/${archs[0] ?? "unknown"}`;
}
