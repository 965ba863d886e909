// What the TypeScript property tests share.
import { mkdirSync, writeFileSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";

export function seeded(state: number) {
  const below = (limit: number): number => (state = (state * 48271) % 2147483647) % limit;
  const pick = <T>(all: T[]): T => all[below(all.length)];
  /** From `least` to two more. */
  const some = <T>(least: number, make: () => T): T[] => Array.from({ length: least + below(3) }, make);
  return { below, pick, some };
}

/** Writes a spec of reads that are bound to `api`. Each tool gives its name, schemas and binding. */
export function writeSpec(folder: string, api: Server, tools: { name: string }[]): void {
  const server = {
    spec_version: 1,
    name: "echo",
    version: "1.0.0",
    description: "Echoes values.",
    audience: "Tests.",
    distribution: { install: "It is not installed.", update: "It is not updated." },
    permissions: { echo: "Have a value echoed." },
    use_cases: { echo: "See whether a value survives." },
    limits: { calls_per_second: 0, page_size: tools.length },
    api: { base_url: `http://127.0.0.1:${(api.address() as AddressInfo).port}` },
  };
  const about = {
    title: "Get the value",
    description: "Returns the value that it is given.",
    effect: "read",
    permissions: ["echo"],
    use_cases: ["echo"],
  };
  mkdirSync(`${folder}/tools`, { recursive: true });
  writeFileSync(`${folder}/server.yaml`, JSON.stringify(server));
  for (const tool of tools) writeFileSync(`${folder}/tools/${tool.name}.yaml`, JSON.stringify({ ...about, ...tool }));
}
