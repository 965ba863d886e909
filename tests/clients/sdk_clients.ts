// Both official TypeScript clients list, call and confirm a write, over each transport.
import assert from "node:assert/strict";
import * as v2 from "@modelcontextprotocol/client";
import * as v2Stdio from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [command, http, sse]: string[] = process.argv.slice(2);
const launch = { command, env: process.env as Record<string, string>, stderr: "ignore" as const };
const identity = { name: "tests", version: "1" };
const capabilities = { elicitation: {} };

let saysYes = false;
const answer = async () => ({ action: "accept" as const, content: { confirm: saysYes } });

async function exercise(label: string, client: Client | v2.Client): Promise<void> {
  const call = async (name: string, args: Record<string, unknown>): Promise<string> => {
    const result = await client.callTool({ name, arguments: args });
    return (result.content as { text: string }[])[0].text;
  };
  assert.ok((await client.listTools()).tools.some((tool) => tool.name === "get_hook"));
  assert.equal(await call("echo", { count: 3 }), '{"count":3}');
  saysYes = false;
  assert.match(await call("add_note", { text: label }), /^Needs confirmation:/);
  assert.ok(!(await call("list_notes", {})).includes(label));
  saysYes = true;
  assert.equal(await call("add_note", { text: label }), "Added.");
  assert.ok((await call("list_notes", {})).includes(label));
  await client.close();
  console.log(`ok: ${label}`);
}

const first = {
  stdio: new StdioClientTransport(launch),
  http: new StreamableHTTPClientTransport(new URL(http)),
  sse: new SSEClientTransport(new URL(sse)),
};
for (const [name, transport] of Object.entries(first)) {
  const client = new Client(identity, { capabilities });
  client.setRequestHandler(ElicitRequestSchema, answer);
  await client.connect(transport);
  await exercise(`sdk 1.x over ${name}`, client);
}

const second = {
  stdio: () => new v2Stdio.StdioClientTransport(launch),
  http: () => new v2.StreamableHTTPClientTransport(new URL(http)),
  sse: () => new v2.SSEClientTransport(new URL(sse)),
};
for (const [name, transport] of Object.entries(second)) {
  for (const revision of name === "sse" ? ["2025-11-25"] : ["2025-11-25", "2026-07-28"]) {
    const mode = revision === "2026-07-28" ? { pin: revision } : "legacy";
    const client = new v2.Client(identity, { capabilities, versionNegotiation: { mode } });
    client.setRequestHandler("elicitation/create", answer);
    await client.connect(transport());
    assert.equal(client.getNegotiatedProtocolVersion(), revision);
    await exercise(`client 2.x over ${name} at ${revision}`, client);
  }
}
