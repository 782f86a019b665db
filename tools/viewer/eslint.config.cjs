// ESLint's rules for the viewer and its tests.

const { configs } = require("@eslint/js");
const typescript = require("typescript-eslint");

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"];

module.exports = typescript.config({
  files: ["**/*.ts"],
  extends: [configs.recommended, typescript.configs.strictTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  rules: {
    "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
    "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    eqeqeq: "error",
    "no-restricted-properties": [
      "error",
      ...MARKUP.map((property) => ({ property, message: "A profile's text must stay text." })),
    ],
  },
});
