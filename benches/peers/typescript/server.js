// The benchmark's server on the TypeScript SDK: stdio, or HTTP on the port that is its argument.

import { McpServer, createMcpHandler } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const annotations = { readOnlyHint: true, openWorldHint: false };
const mode = z.enum(["fast", "balanced", "thorough"]);

// The schemas are built once, since HTTP makes a server for each request.
const records = Array.from({ length: 49 }, (_, index) => ({
  title: `Get a record from shelf ${index + 1}`,
  description: `Returns one stored entry of shelf ${index + 1}, with its fields and history.`,
  annotations,
  inputSchema: z.object({
    id: z.string().describe("Identifier of the entry."),
    region: z.string().describe("Where the entry is stored."),
    depth: z.int().optional().describe("How many earlier versions to include."),
    verbose: z.boolean().optional().describe("Whether to include every field."),
    fields: z.array(z.string()).optional().describe("Names of the wanted fields."),
  }),
}));

const search = {
  title: "Search the index",
  description: "Finds the documents that match a query, and counts them.",
  annotations,
  inputSchema: z.object({
    query: z.string().describe("Words to look for."),
    limit: z.int().min(1).max(100).default(10).describe("Most results to return."),
    mode: mode.describe("How hard to look."),
    tags: z.array(z.string()).optional().describe("Labels that a result must have."),
  }),
  outputSchema: z.object({
    query: z.string().describe("The words that were looked for."),
    count: z.int().describe("How many results there are."),
    mode: mode.describe("How hard it looked."),
  }),
};

const asText = (value) => [{ type: "text", text: JSON.stringify(value) }];

function makeServer() {
  const server = new McpServer({ name: "typescript-server", version: "0.1.0" });
  records.forEach((tool, index) =>
    server.registerTool(`get_record_${index + 1}`, tool, (input) => ({ content: asText(input) })),
  );
  server.registerTool("search", search, ({ query, limit, mode }) => {
    const output = { query, count: limit, mode };
    return { content: asText(output), structuredContent: output };
  });
  return server;
}

const [port] = process.argv.slice(2);
if (port === undefined) {
  serveStdio(makeServer);
} else {
  const { createServer } = await import("node:http");
  const { toNodeHandler } = await import("@modelcontextprotocol/node");
  const handler = toNodeHandler(createMcpHandler(makeServer, { responseMode: "json" }));
  createServer({ noDelay: true }, handler).listen(Number(port), "127.0.0.1");
}
