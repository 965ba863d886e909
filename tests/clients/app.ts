// An app runs in a sandboxed frame in Chromium, behind the Apps extension's own bridge, and calls a writing tool.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { Client, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { AppBridge, getToolUiResourceUri, RESOURCE_MIME_TYPE } from "@modelcontextprotocol/ext-apps/app-bridge";
import { chromium } from "playwright-core";

const [folder, executablePath]: string[] = process.argv.slice(2);
// Inside the page, as an app ships it, so that the frame makes no request.
const bundle = readFileSync(new URL(import.meta.resolve("@modelcontextprotocol/ext-apps/app-with-deps")));
const library = `data:text/javascript;base64,${bundle.toString("base64")}`;
const html = `<button disabled>Ring</button> <output></output>
<script type="module">
  import { App } from "${library}";
  const [button, output] = document.querySelectorAll("button, output");
  const app = new App({ name: "bell", version: "1" });
  await app.connect();
  button.onclick = async () => {
    const result = await app.callServerTool({ name: "ring_bell", arguments: {} });
    output.textContent = result.isError ? result.content[0].text : "Rung";
  };
  button.disabled = false;
</script>`;

const rung = `${folder}/rung`;
const about = { use_cases: ["ring"], permissions: ["ring"] };
const spec = {
  "server.yaml": {
    spec_version: 1,
    name: "bell",
    description: "Rings a bell.",
    audience: "Tests.",
    distribution: { install: "It is not installed.", update: "It is not updated." },
    use_cases: { ring: "Call for attention." },
    permissions: { ring: "Ring the bell." },
  },
  "resources/panel.yaml": { ...about, name: "panel", title: "The panel", description: "Shows a button.", uri: "ui://bell/panel", text: html },
  "tools/ring_bell.yaml": {
    ...about,
    name: "ring_bell",
    title: "Ring the bell",
    description: "Rings the bell once.",
    effect: "write",
    side_effects: ["Everyone hears it."],
    app: "panel",
    command: { run: ["touch", rung] },
  },
};
for (const kind of ["resources", "tools"]) mkdirSync(`${folder}/${kind}`, { recursive: true });
for (const [path, keys] of Object.entries(spec)) writeFileSync(`${folder}/${path}`, JSON.stringify(keys));

// The host.
let saysYes = false;
const questions: string[] = [];
const client = new Client({ name: "tests", version: "1" }, { capabilities: { elicitation: {} } });
client.setRequestHandler("elicitation/create", async ({ params }) => {
  questions.push(params.message);
  return { action: "accept", content: { confirm: saysYes } };
});
const env = process.env as Record<string, string>;
await client.connect(new StdioClientTransport({ command: "toolcharter", args: ["serve", folder], env }));
const uri = getToolUiResourceUri((await client.listTools()).tools[0])!;
const [resource] = (await client.readResource({ uri })).contents as { mimeType: string; text: string }[];
assert.equal(resource.mimeType, RESOURCE_MIME_TYPE);

const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const browser = await chromium.launch({ executablePath, args });
const page = await browser.newPage();
page.on("pageerror", console.error);

// The bridge runs here, so the page passes messages between it and the frame.
const relay: Transport = {
  start: async () => {},
  close: async () => {},
  send: (message) => page.evaluate((message) => frames[0].postMessage(message, "*"), message),
};
await page.exposeFunction("toBridge", (message: JSONRPCMessage) => relay.onmessage?.(message));
await new AppBridge(client, { name: "tests", version: "1" }, { serverTools: {} }).connect(relay);
await page.setContent(`<script>onmessage = (event) => toBridge(event.data)</script><iframe sandbox="allow-scripts"></iframe>`);
await page.locator("iframe").evaluate((frame: HTMLIFrameElement, text) => (frame.srcdoc = text), resource.text);

const frame = page.frameLocator("iframe");
for (const [answer, shown] of [[false, /^Needs confirmation:/], [true, /^Rung$/]] as const) {
  saysYes = answer;
  await frame.getByRole("button").click();
  await frame.getByText(shown).waitFor();
  assert.equal(existsSync(rung), answer);
}
assert.deepEqual(questions.map((question) => question.includes("Everyone hears it.")), [true, true]);
await browser.close();
await client.close();
console.log("ok: an app's write passes the gate");
