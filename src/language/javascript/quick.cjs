// Node compiles its own modules anew while any V8 flag differs from its default. The stack's limit
// and the hash seed are fixed by now, so their flags can be set back.
"use strict";

const X64_DEFAULTS = "--stack-size=984 --hash-seed=0";
const isWanted = process.execArgv[0]?.startsWith("--hash-seed=");
// `node:v8` would first load the very modules that this is for. Later versions lack the binding.
const isPossible = process.arch === "x64" && Number.parseInt(process.versions.node, 10) <= 22;

if (isWanted && isPossible && !Object.hasOwn(process, "noDeprecation")) {
  process.noDeprecation = true;
  try {
    Reflect.get(process, "binding")("v8").setFlagsFromString(X64_DEFAULTS);
  } catch {
    // A permission flag forbids it, and the start is only slower.
  }
  delete process.noDeprecation;
}
