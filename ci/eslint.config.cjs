"use strict";

const { recommended } = require("@eslint/js").configs;
const globals = require("globals");

module.exports = [
  recommended,
  { files: ["**/*.cjs"], languageOptions: { globals: globals.node } },
  { files: ["**/*.js"], languageOptions: { sourceType: "script", globals: globals.browser } },
];
