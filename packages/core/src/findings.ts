import type { Problem } from "./errors.ts";

export interface Finding {
  rule: string;
  severity: "breaking" | "warning" | "info";
  subject: string;
  path: string;
  message: string;
}

export const isBreaking = ({ severity }: Finding): boolean => severity === "breaking";

export function findingsTable(findings: Finding[]): string[][] {
  return [
    ["Severity", "Rule", "Subject", "Finding"],
    ...findings.map(({ severity, rule, subject, message }) => [severity, rule, subject, message]),
  ];
}

export function breakingProblems(findings: Finding[]): Problem[] {
  return findings.filter(isBreaking).map(({ subject, message }) => ({ message: `${subject}: ${message}` }));
}
