import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

const forbid = (message, ...group) => ({ "no-restricted-imports": ["error", { patterns: [{ group, message }] }] });

export default defineConfig(
  { ignores: ["dist", ".cache"] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    files: ["packages/*/src/**/*.ts", "scripts/**/*.ts", "test/{sandbox,demo}/*.ts"],
    ignores: ["**/*.test.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    files: ["packages/**"],
    ignores: ["packages/entry/**"],
    rules: forbid("Only entry knows the Actions runner.", "@actions/core"),
  },
);
