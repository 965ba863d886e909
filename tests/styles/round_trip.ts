// Sends random values through `toolcharter serve` in every style, and expects to read them back.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { type Kind, type Sent, type Style, styles } from "./styles.ts";
import { seeded, writeSpec } from "./support.ts";

const [folder, seed = "6570", rounds = "25"]: string[] = process.argv.slice(2);
const { below, pick, some } = seeded(Number(seed));

const ODD = [..."é日😀 \t\n,;.|=&?#/:@+%[]{}\"'\\*~", "%41", "..", "\r\n"];
const text = (least = 0): string => some(least, () => (below(3) ? pick([..."abcXYZ19_-"]) : pick(ODD))).join("");
const scalar = (): unknown => (below(4) ? text(Number(below(8) > 0)) : pick([true, false, 0, -7, 1.5, 2 ** 53 - 1]));
// A letter first, since qs reads a number as an index.
const object = (member: () => unknown): object => Object.fromEntries(some(1, () => [`k${text()}`, member()]));
const file = (): object => ({
  name: `f${text()}.bin`.replace(/[/\\\0-\x1f]/g, ""),
  media_type: pick(["image/png", "application/octet-stream"]),
  base64: Buffer.from(Array.from({ length: below(300) }, () => below(256))).toString("base64"),
});
const makers: Record<Kind, () => unknown> = {
  scalar,
  list: () => some(1, scalar),
  object: () => object(scalar),
  nested: () => object(() => pick([scalar, makers.list, makers.object, () => some(1, makers.object)])()),
  file,
  files: () => some(1, file),
};

function asText(value: unknown): unknown {
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return value.map(asText);
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, asText(member)]));
}

function words(value: unknown): string[] {
  if (typeof value !== "object") return [String(value)];
  return (Array.isArray(value) ? value : Object.entries(value)).flatMap(words);
}

let sent: Sent | undefined;
const api = createServer(async (request, response) => {
  const [, path, query] = /^\/echo\/?([^?]*)\??(.*)$/.exec(request.url) ?? [];
  sent = { request, path, query, body: await buffer(request) };
  response.writeHead(204).end();
}).listen(0, "127.0.0.1");
await once(api, "listening");

function tool({ place, entry }: Style, index: number) {
  const placed = place === "path" ? { path: "/echo/{v}" } : { path: "/echo", [place]: { v: "{{ v }}" } };
  const hasBody = place === "form" || place === "multipart";
  const method = hasBody ? { method: "POST", only_reads: "It only echoes." } : { method: "GET" };
  return {
    name: `get_${index}`,
    input: { type: "object", properties: { v: { description: "Any value." } }, required: ["v"] },
    http: { ...method, ...placed, styles: entry && { [place]: { v: entry } } },
  };
}

writeSpec(folder, api, styles.map(tool));
const client = new Client({ name: "tests", version: "1" });
await client.connect(new StdioClientTransport({ command: "toolcharter", args: ["serve", folder], stderr: "ignore" }));

/** What became of one value. It throws if that is wrong. */
async function send(style: Style, name: string, kind: Kind, value: unknown): Promise<"read" | "refused" | "beyond"> {
  const has = (pattern?: RegExp): boolean => words(value).some((word) => pattern?.test(word));
  sent = undefined;
  const result = await client.callTool({ name, arguments: { v: value } });
  if (result.isError) {
    const said = (result.content as { text: string }[])[0].text;
    assert.ok(said.startsWith("Needs:") && has(style.refuses) && !sent, said);
    return "refused";
  }
  if (has(style.loses) || (kind !== "scalar" && has(style.blurs))) return "beyond";
  const read = await style.read(sent, kind);
  const wanted = style.entry && "media_type" in style.entry ? value : asText(value);
  assert.ok(isDeepStrictEqual(JSON.parse(JSON.stringify(read ?? null)), wanted), `read ${JSON.stringify(read)} from ${sent.request.url}`);
  return "read";
}

const totals = { read: 0, refused: 0, beyond: 0 };
const faults: string[] = [];
for (const [index, style] of styles.entries()) {
  for (const kind of style.kinds) {
    const label = `${style.place} ${JSON.stringify(style.entry ?? {})} ${kind}`;
    const readBefore = totals.read;
    for (const value of Array.from({ length: Number(rounds) }, makers[kind])) {
      try {
        totals[await send(style, `get_${index}`, kind, value)]++;
      } catch (error) {
        faults.push(`${label} ${JSON.stringify(value)}: ${error.message}`);
      }
    }
    if (totals.read - readBefore < Number(rounds) / 5) faults.push(`${label}: too few were read back`);
  }
}
await client.close();
api.close();
assert.equal(faults.length, 0, faults.join("\n"));
console.log(`ok: ${styles.length} styles; ${totals.read} values read back, ${totals.refused} refused, ${totals.beyond} past a style's limits`);
