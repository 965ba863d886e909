// Starts a command as a host does, with the official client, and prints the text of one call.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [name, json, command, ...args]: string[] = process.argv.slice(2);
const client = new Client({ name: "packages", version: "1" });
await client.connect(new StdioClientTransport({ command, args, env: process.env as Record<string, string> }));
await client.listTools();
const result = await client.callTool({ name, arguments: JSON.parse(json) });
console.log((result.content as { text: string }[])[0].text);
await client.close();
