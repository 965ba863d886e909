// No published schema makes an official client throw, or refuse a result that the server accepts.
// Tools with awkward and with random outputs are served over an API that echoes what it is sent.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/client/validators/cf-worker";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { seeded, writeSpec } from "./support.ts";

const [folder, seed = "1", count = "80"]: string[] = process.argv.slice(2);
type Schema = Record<string, unknown> | boolean;
/** Values are JSON text, which keeps large integers. Without `refused`, the server may refuse any. */
type Case = { output: Schema; values: string[]; refused?: string[] };

const field = (schema: Schema, rest = {}): Schema => ({ type: "object", properties: { v: schema }, ...rest });
const holding = (values: string[]): string[] => values.map((value) => `{"v":${value}}`);
const known = (schema: Schema, values: string[], refused: string[], rest = {}): Case => ({
  output: field(schema, rest),
  values: holding(values),
  refused: holding(refused),
});
const word = { type: "string", pattern: "(?i)^ab$" };
const labelled = { type: "string", "x-origin": { id: "same" } };
const awkward: Case[] = [
  known({ type: "string", pattern: "^[\\w-.]+\\_$" }, ['"a-b._"'], ['"é_"']),
  known(word, ['"AB"'], ['"c"']),
  known({ not: word }, ['"c"'], ['"AB"']),
  known({ oneOf: [word, { type: "string", minLength: 3 }] }, ['"AB"', '"abc"'], ['"c"']),
  known({ patternProperties: { "(?i)^a": { type: "integer" } }, additionalProperties: false }, ['{"A":1}'], ['{"A":[]}']),
  known({ type: "string", format: "date-time" }, ['"last Tuesday"'], ["1"]),
  known({ type: "number", format: "int32" }, ["1.5"], ["1e10"]),
  known({ type: "number", multipleOf: 0.1 }, ["0.3"], ["0.35"]),
  known({ type: "integer", multipleOf: 5, exclusiveMinimum: 2 ** 53 }, ["9007199254740995"], ["5"]),
  known({ type: "array", uniqueItems: true }, ["[9007199254740992,9007199254740993]"], ["[1,1]"]),
  known({ prefixItems: [{ type: "string" }], items: { type: "integer" } }, ['["a",1]'], ['["a","b"]']),
  known({ contains: { const: 1 }, minContains: 0, maxContains: 1 }, ["[]", "[2]"], ["[1,1]"]),
  known({ properties: { constructor: { type: "string" } } }, ["{}", '{"constructor":"a"}'], ['{"constructor":1}']),
  known({ properties: { a: labelled, b: labelled } }, ['{"a":"x"}'], ['{"a":1}']),
  known({ if: false, then: { properties: { b: word } }, patternProperties: { "^a": { type: "null" } } }, ['{"a":null}'], ['{"a":1}']),
  known(true, ["1"], []),
  known({ type: "string" }, ['"a"'], ["[]"], { $id: "urn:same" }),
  known({ type: "array" }, ["[]"], ["1"], { $id: "urn:same" }),
  known({ type: "array" }, ["[]"], ["1"], { $schema: "http://json-schema.org/draft-04/schema#" }),
  known({ $ref: "#top" }, ['{"v":{}}'], ["1"], { $anchor: "top" }),
  known({ $ref: "#/$defs/a%3Ab" }, ["[[]]"], ["1"], { $defs: { "a:b": { type: "array", items: { $ref: "#/$defs/a%3Ab" } } } }),
  known({ $ref: "#/$defs/a/oneOf/0" }, ['"AB"'], ["1"], { $defs: { a: { oneOf: [word, { type: "null" }] } } }),
];

const { below, pick, some } = seeded(Number(seed));
const names = ["a", "b", "id", "constructor"];
const patterns = ["^a", "(?i)^A", "^[\\w-.]+$", "\\Aab\\z", "\\p{Greek}"];

function randomSchema(depth: number): Schema {
  const inner = (): Schema => (below(8) ? randomSchema(depth - 1) : below(2) === 0);
  const plain = [
    () => ({ type: pick(["string", "integer", "number", "array", "object", ["string", "null"]]) }),
    () => ({ pattern: pick(patterns) }),
    () => ({ format: pick(["date", "uri", "int32", "uint8"]) }),
    () => ({ multipleOf: pick([0.1, 2, 5]) }),
    () => ({ [pick(["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"])]: pick([1, 2 ** 53]) }),
    () => ({ enum: [pick([1, "a", 2 ** 53, [], {}]), null] }),
    () => ({ uniqueItems: true }),
    () => ({ required: [pick(names)] }),
    () => ({ dependentRequired: { [pick(names)]: [pick(names)] } }),
  ];
  const nested = [
    () => ({ [pick(["allOf", "anyOf", "oneOf", "oneOf", "prefixItems"])]: some(1, inner) }),
    () => ({ [pick(["not", "not", "items", "contains", "propertyNames"])]: inner() }),
    () => ({ [pick(["additionalProperties", "unevaluatedProperties", "unevaluatedItems"])]: inner() }),
    () => ({ [pick(["properties", "properties", "dependentSchemas"])]: { [pick(names)]: inner() } }),
    () => ({ patternProperties: { [pick(patterns)]: inner() } }),
    () => ({ if: inner(), [pick(["then", "else"])]: inner() }),
    () => ({ contains: inner(), [pick(["minContains", "maxContains"])]: below(3) }),
    () => ({ items: { $ref: "#/properties/v" } }),
  ];
  return Object.assign({}, ...some(1, () => pick<() => object>(depth > 0 && below(4) ? nested : plain)()));
}

function randomValue(depth: number): string {
  const kind = depth > 0 ? below(3) : 0;
  if (kind === 1) return `[${some(0, () => randomValue(depth - 1))}]`;
  if (kind === 2) return `{${names.filter(() => below(3) === 0).map((name) => `"${name}":${randomValue(depth - 1)}`)}}`;
  return pick(["null", "1", "0.3", "10", "300", "9007199254740992", "9007199254740993", '"a"', '"ab"', '"A"', '"λ"']);
}

const random = (): Case => ({
  output: field(randomSchema(2)),
  values: holding(Array.from({ length: 10 }, () => randomValue(2))),
});
const cases = [...awkward, ...Array.from({ length: Number(count) }, random)];

const api = createServer((request, response) => {
  const json = new URL(request.url, "http://localhost").searchParams.get("json");
  response.setHeader("content-type", "application/json").end(json.slice(1));
}).listen(0, "127.0.0.1");
await once(api, "listening");

const tools = cases.flatMap((each, index) =>
  ["portable", "verbatim"].map((publish) => ({ ...each, publish, name: `get_${publish}_${index}` })),
);
const definitions = tools.map(({ name, output, publish }) => {
  const json = { type: "string", description: "A sign, and then JSON.", pattern: "^\\=[\\s-\\S]" };
  const input = { type: "object", properties: { json }, required: ["json"] };
  return { name, input, output, publish, http: { method: "GET", path: "/" } };
});
writeSpec(folder, api, definitions);

const launch = { command: "toolcharter", args: ["serve", folder], stderr: "ignore" as const };
const identity = { name: "tests", version: "1" };
const jsonSchemaValidator = new CfWorkerJsonSchemaValidator();
const clients = {
  "sdk 1.x": [new Client(identity), new StdioClientTransport(launch)],
  "client 2.x": [new v2.Client(identity), new v2Stdio.StdioClientTransport(launch)],
  "client 2.x in a worker": [new v2.Client(identity, { jsonSchemaValidator }), new v2Stdio.StdioClientTransport(launch)],
} as const;
const faults: string[] = [];
for (const [label, [client, transport]] of Object.entries(clients)) {
  await client.connect(transport);
  const listed = (await client.listTools()).tools;
  assert.equal(listed.length, tools.length);
  for (const tool of listed) new RegExp(tool.inputSchema.properties.json.pattern, "u");
  let accepted = 0;
  for (const { name, output, values, refused } of tools) {
    for (const value of [...values, ...(refused ?? [])]) {
      try {
        const { isError = false } = await client.callTool({ name, arguments: { json: `=${value}` } });
        if (refused) assert.equal(isError, refused.includes(value), "the server's verdict");
        accepted += Number(!isError);
      } catch (error) {
        faults.push(`${label}, ${name}: ${JSON.stringify(output)} with ${value}: ${error}`);
      }
    }
  }
  await client.close();
  assert.ok(accepted > tools.length * 3);
  console.log(`ok: ${label} took ${accepted} results of ${tools.length} tools`);
}
api.close();
assert.equal(faults.length, 0, faults.join("\n"));
