// A host that cannot ask calls a writing tool, and a person answers on the page in Chromium.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { chromium } from "playwright-core";

const [command, executablePath, screenshot]: string[] = process.argv.slice(2);
const opener = `${import.meta.dirname}/opener`;
const opened = `${opener}.url`;
writeFileSync(opener, '#!/bin/sh\necho "$1" > "$0.new" && mv "$0.new" "$0.url"\n', { mode: 0o755 });

const client = new Client({ name: "tests", version: "1" });
const env = { ...process.env, BROWSER: opener } as Record<string, string>;
await client.connect(new StdioClientTransport({ command, env, stderr: "ignore" }));
const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const browser = await chromium.launch({ executablePath, args });
const page = await browser.newPage({ viewport: { width: 900, height: 700 } });

const text = "Ship <b>v2</b> on Friday";
async function openThePage(): Promise<void> {
  for (let tries = 0; !existsSync(opened) && tries < 500; tries++) await sleep(20);
  await page.goto(readFileSync(opened, "utf8").trim());
  rmSync(opened);
}

for (const [button, heading, result] of [["Deny", "Denied", /^Needs confirmation:/], ["Approve", "Approved", /^Added/]] as const) {
  const call = client.callTool({ name: "add_note", arguments: { text, passcode: "hunter2" } });
  await openThePage();
  assert.equal(await page.textContent("h1"), `Add the note ${text}?`);
  assert.ok(!(await page.content()).includes("hunter2"));
  await page.screenshot({ path: screenshot });
  await page.getByRole("button", { name: button }).click();
  await page.getByRole("heading", { name: heading }).waitFor();
  assert.match(((await call).content as { text: string }[])[0].text, result);
}

// A long value is whole, and pushes neither the question nor the buttons off the screen.
const long = "Ship <b>v2</b>. ".repeat(12_500);
const call = client.callTool({ name: "add_note", arguments: { text: long } });
await openThePage();
assert.equal(await page.locator("dd.long").first().textContent(), JSON.stringify(long));
for (const [width, height] of [[900, 700], [360, 640], [640, 360]]) {
  await page.setViewportSize({ width, height });
  for (const part of ["h1", "article", "form"]) {
    const box = (await page.locator(part).boundingBox())!;
    assert.ok(box.x + box.width <= width && box.y + box.height <= height, `${part} at ${width} by ${height}`);
  }
}
await page.getByRole("button", { name: "Deny" }).click();
await call;

const notes = await client.callTool({ name: "list_notes", arguments: {} });
assert.deepEqual(notes.structuredContent, { items: [text] });
await browser.close();
await client.close();
console.log("ok: the approval page");
