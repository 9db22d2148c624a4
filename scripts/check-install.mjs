// Installs the built package in an empty folder, and uses it there on this Node and on Node 24.
// With "git", it installs the last commit from this repository's git URL instead.
import { execFileSync, execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const folder = mkdtempSync(join(tmpdir(), "offpath install ü-"));
const inFolder = { cwd: folder, stdio: ["ignore", "inherit", "inherit"], timeout: 180_000 };
const { devDependencies } = JSON.parse(readFileSync("package.json", "utf8"));

function packed() {
  const printed = execSync(`npm pack --ignore-scripts --json --pack-destination "${folder}"`, { encoding: "utf8" });
  const [{ filename, files }] = JSON.parse(printed);
  const stray = files.filter(
    ({ path }) => !/^(dist\/(js|types|web)\/|dist\/kernels.wasm|controls\/|[A-Z]+(.md)?$|package.json)/.test(path),
  );
  if (stray.length) throw new Error(`The package holds ${stray.map(({ path }) => path).join(", ")}.`);
  return `./${filename}`;
}

try {
  const source = process.argv[2] === "git" ? `git+${pathToFileURL(resolve("."))}` : packed();
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const types = `"@types/node@${devDependencies["@types/node"]}"`;
  // From a git URL, npm first installs the tools and builds, which takes minutes on a busy machine.
  const patiently = { ...inFolder, timeout: 600_000 };
  execSync(`npm install --no-audit --no-fund --prefer-offline --loglevel=error "${source}" ${types}`, patiently);
  execSync("npx --no-install offpath --version", inFolder);
  cpSync("scripts/installed-use.mts", join(folder, "use.mts"));
  execFileSync(
    process.execPath,
    [resolve("node_modules/typescript/bin/tsc"), "use.mts", "--strict", "--module", "nodenext", "--types", "node"],
    inFolder,
  );
  // Each run has a folder of its own, so they can go at once.
  const runs = ["node use.mjs", "npx --yes --loglevel=error node@24 use.mjs"].map(async (command) => {
    const [status, signal] = await once(spawn(command, { ...inFolder, shell: true }), "close");
    return status === 0 ? [] : `${command} ended with ${status ?? signal}.`;
  });
  const failures = (await Promise.all(runs)).flat();
  if (failures.length) throw new Error(failures.join("\n"));
} finally {
  rmSync(folder, { recursive: true, force: true });
}
