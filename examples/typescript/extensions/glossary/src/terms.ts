import { readFile } from "node:fs/promises";

export async function define(term: string): Promise<string> {
  // The plugin's own files are embedded, and lie beside its code at run time.
  const text = await readFile(new URL("../data/terms.txt", import.meta.url), "utf8");
  const line = text.split("\n").find((line) => line.startsWith(`${term.toUpperCase()}:`));
  if (!line) {
    throw new Error(`the glossary lacks ${term}`);
  }
  return line;
}
