// Node compiles its own modules anew while any V8 flag differs from its default. The stack's limit
// is fixed by now, so `--stack-size` can be set back.
"use strict";

const X64_STACK_KIB = 984;
const wasQuiet = Object.hasOwn(process, "noDeprecation");

// `node:v8` would first load the very modules that this is for. Later versions lack the binding.
if (process.arch === "x64" && Number.parseInt(process.versions.node, 10) <= 22 && !wasQuiet) {
  process.noDeprecation = true;
  try {
    Reflect.get(process, "binding")("v8").setFlagsFromString(`--stack-size=${X64_STACK_KIB}`);
  } catch {
    // A permission flag forbids it, and the start is only slower.
  }
  delete process.noDeprecation;
}
