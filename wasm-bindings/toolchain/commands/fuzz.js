/** `npm run fuzz`: builds, then runs every fuzz target, or those that the arguments name. */
import { buildPackage } from "../dist.js";
import { buildFuzzers, HOW_TO_GET_LIBFUZZER } from "../libfuzzer.js";
import { installPackages } from "../packages.js";
import { main, SetupError } from "../shell.js";

await main(async () => {
  await installPackages();
  await buildPackage();
  if (!(await buildFuzzers())) throw new SetupError(`Fuzzing needs libFuzzer. ${HOW_TO_GET_LIBFUZZER}`);
  // The seeds are made with the package, which exists only now.
  await import(new URL("../../../tests/fuzz/run.js", import.meta.url).href);
});
