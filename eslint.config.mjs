import js from "@eslint/js";

export default [
  { ignores: ["dist/", "**/testdata/"] },
  js.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      "no-undef": "off", // tsc checks this, and knows each environment's globals
      eqeqeq: "error",
      "no-eval": "error",
      "no-implied-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["action/**/*.js"], languageOptions: { sourceType: "commonjs" } },
  {
    files: ["internal/report/html/**/*.js"],
    rules: {
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "write"].map((property) => ({
          property,
          message: "Names from a trace must stay text: build nodes with dom.js.",
        })),
      ],
    },
  },
];
