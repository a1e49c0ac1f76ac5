import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["target/", "fuzz/target/"] },
  js.configs.recommended,
  {
    files: ["crates/**/*.js"],
    languageOptions: { globals: globals.browser },
    // Names and comments from files must stay text.
    rules: { "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))] },
  },
  { files: ["examples/*.mjs"], languageOptions: { globals: globals.node } },
  // The functions that a test gives to `evaluate` run in the page.
  {
    files: ["browser-tests/*.js", "bench/**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser, pageModule: "readonly" } },
  },
];
