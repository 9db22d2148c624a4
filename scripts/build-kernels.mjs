// Compiles the kernels of one folder to WebAssembly. Usage: node scripts/build-kernels.mjs FOLDER
import { setFlagsFromString } from "node:v8";

// The compiler's own optimiser is WebAssembly, and V8 would take longer to optimise that than to run it as it is.
setFlagsFromString("--liftoff-only");
const { main } = await import("assemblyscript/asc");
const { stdout, stderr } = process;
const { error } = await main(["--config", `${process.argv[2]}/asconfig.json`], { stdout, stderr });
if (error) throw error;
