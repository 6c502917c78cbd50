import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build/", "**/.sils/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  {
    files: ["tools/workbench/web/*.js"],
    languageOptions: { globals: { ...globals.browser, Dygraph: "readonly" } },
  },
  { files: ["**/tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
