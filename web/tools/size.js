import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

/** Every file of the built page after gzip, including those that load on demand. */
export function compressedBytes() {
  const entries = readdirSync(join(import.meta.dirname, "../dist"), { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  return files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
}
