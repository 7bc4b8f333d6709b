import js from "@eslint/js";
import globals from "globals";

const WORKERS = ["web/worker/**"];
const SERVICE_WORKER = ["web/sw.js"];
const WORKLETS = ["**/*worklet.js"];
const NODE = ["**/*.mjs"];

export default [
  { ignores: [".venv/", "dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  {
    ignores: [...WORKERS, ...SERVICE_WORKER, ...WORKLETS, ...NODE],
    languageOptions: { globals: globals.browser },
  },
  { files: WORKERS, languageOptions: { globals: globals.worker } },
  { files: SERVICE_WORKER, languageOptions: { globals: globals.serviceworker } },
  { files: WORKLETS, languageOptions: { globals: globals.audioWorklet } },
  { files: NODE, languageOptions: { globals: globals.node } },
];
