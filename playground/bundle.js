// Writes dist/ from the sources, the corpus and the engine that build.sh has put in generated/.

import { createHash } from "node:crypto";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";

const MOST_GZIPPED = 3_000_000;

/**
 * @param {string} root
 * @returns {import("./src/gallery.js").Example[]}
 */
function examples(root) {
  const files = readdirSync(root, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".game"));
  return files.sort().map((file) => {
    return { name: basename(file, ".game"), folder: dirname(file), rules: readFileSync(join(root, file), "utf8") };
  });
}

/** The licences of what the site carries from npm. */
function notices() {
  /** @type {{packages: Record<string, {dev?: boolean}>}} */
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  const shipped = Object.keys(packages).filter((path) => path && !packages[path].dev);
  const others = shipped.map(
    (path) => `${path.replace("node_modules/", "")}\n\n${readFileSync(`${path}/LICENSE`, "utf8")}`,
  );
  return [`grundy\n\n${readFileSync("../LICENSE-MIT", "utf8")}`, ...others].join("\n\n");
}

/** @type {import("esbuild").BuildOptions} */
const options = { bundle: true, minify: true, format: "esm", target: "es2022", outdir: "dist", entryNames: "[name]" };

rmSync("dist", { recursive: true, force: true });
buildSync({
  ...options,
  entryPoints: ["src/main.js", "src/site.css", "workers/worker.js"],
  define: { CORPUS: JSON.stringify(examples("../games")) },
});
copyFileSync("src/index.html", "dist/index.html");
copyFileSync("generated/engine_bg.wasm", "dist/engine.wasm");
writeFileSync("dist/licences.txt", notices());

const files = readdirSync("dist");
const version = files.reduce((hash, file) => hash.update(readFileSync(`dist/${file}`)), createHash("sha256"));
const define = { FILES: JSON.stringify(files), VERSION: JSON.stringify(version.digest("hex")) };
buildSync({ ...options, format: "iife", entryPoints: ["workers/offline.js"], define });

const size = readdirSync("dist").reduce((sum, file) => sum + gzipSync(readFileSync(`dist/${file}`)).length, 0);
console.log(`Wrote playground/dist: ${(size / 1e6).toFixed(2)} MB gzipped.`);
if (size > MOST_GZIPPED) throw new Error(`the site may have at most ${MOST_GZIPPED} bytes gzipped`);
