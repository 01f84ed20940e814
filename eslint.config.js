import js from "@eslint/js";
import globals from "globals";

// These scripts are older than the checks. Take one off the list when it is rewritten.
const UNCHECKED =
  "keys axes contours curve dom editor handles neighbourhood pen picture plane readouts regions snapshot";

// tsc checks only the files that ask for it, so every other script must.
const requireTypeCheck = {
  create: (context) => ({
    Program(node) {
      if (!context.sourceCode.text.startsWith("// @ts-check"))
        context.report({ node, message: "Start the file with // @ts-check." });
    },
  }),
};

export default [
  { ignores: [".venv", ...UNCHECKED.split(" ").map((name) => `pages/{ui,board/web}/${name}.js`)] },
  js.configs.recommended,
  {
    files: ["pages/**"],
    languageOptions: { globals: globals.browser },
    plugins: { own: { rules: { requireTypeCheck } } },
    rules: { "own/requireTypeCheck": "error" },
  },
];
