// Two people sign in, connect their Gitea accounts and approve a write each. team.py starts it.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import * as v2 from "@modelcontextprotocol/client";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { chromium } from "playwright-core";
import { HostMemory, Person } from "./person.ts";

const setup = JSON.parse(process.argv[2]);
const identity = { name: "tests", version: "1" };
const args = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"];
const browser = await chromium.launch({ executablePath: setup.chromium, args });
const alpha = await Person.at(browser, "alpha", setup.people.alpha);
const beta = await Person.at(browser, "beta", setup.people.beta);

async function call(client: Client | v2.Client, name: string, given: Record<string, unknown> = {}): Promise<string> {
  return ((await client.callTool({ name, arguments: given })).content as { text: string }[])[0].text;
}

function linkIn(text: string): string {
  return text.match(/https?:\/\/\S+/)?.[0] ?? assert.fail(text);
}

/** Each issue's title, with the account that Gitea has it from. */
async function issues(): Promise<Record<string, string>> {
  const listed = await (await fetch(`${setup.gitea}/api/v1/repos/owner/sample/issues`)).json();
  return Object.fromEntries(listed.map((issue: any) => [issue.title, issue.user.login]));
}

/** A host of 2026-07-28 with URL elicitation. `visit` is what its person does with each link. */
async function modernHost(server: string, memory: HostMemory, visit: (url: string) => void) {
  const options = { capabilities: { elicitation: { url: {} } }, versionNegotiation: { mode: { pin: "2026-07-28" } } };
  const client = new v2.Client(identity, options);
  client.setRequestHandler("elicitation/create", async ({ params }) => (visit(params.url), { action: "accept" }));
  const transport = () => new v2.StreamableHTTPClientTransport(new URL(server), { authProvider: memory });
  const first = transport();
  await assert.rejects(client.connect(first), v2.UnauthorizedError);
  await first.finishAuth(memory.kept.returned);
  const second = transport();
  await client.connect(second);
  return { client, transport: second };
}

/** A host of 2025-11-25 that can ask its person nothing. */
async function olderHost(server: string, memory: HostMemory): Promise<Client> {
  const transport = () => new StreamableHTTPClientTransport(new URL(server), { authProvider: memory });
  const first = transport();
  await assert.rejects(new Client(identity).connect(first), UnauthorizedError);
  await first.finishAuth(memory.kept.returned.get("code"));
  const client = new Client(identity);
  await client.connect(transport());
  return client;
}

function post(token: string, name: string, meta: object = {}): Promise<Response> {
  const headers = { "Content-Type": "application/json", "MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/call", "Mcp-Name": name };
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}, ...meta };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, _meta } });
  return fetch(setup.replicated, { method: "POST", headers: { ...headers, Authorization: `Bearer ${token}` }, body });
}

async function fitsTheScreen(person: Person, name: string): Promise<void> {
  await person.page.screenshot({ path: `${setup.screenshots}/${name}.png` });
  for (const button of await person.page.getByRole("button").all()) {
    const box = (await button.boundingBox())!;
    assert.ok(box.x + box.width <= 360 && box.y + box.height <= 640, name);
  }
}

async function giveToken(person: Person, link: string): Promise<void> {
  await person.open(link);
  await fitsTheScreen(person, "connect-page");
  await person.page.getByLabel("token").fill(person.giteaToken);
  await person.click("Save");
  assert.equal(await person.heading(), "Connected");
}

async function approve(person: Person, link: string, other: Person): Promise<void> {
  await other.open(link);
  assert.equal(await other.heading(), "Nothing is waiting here");
  await person.open(link);
  assert.match((await person.heading())!, /^File "Printer.*" in owner\/sample\?$/);
  await fitsTheScreen(person, "hosted-approval-page");
  await person.click("Approve");
  assert.equal(await person.heading(), "Approved");
}

// The first person's host steps up from one scope to both, and offers each link itself.
const [alphas, betas] = [new HostMemory(alpha, "tickets:read"), new HostMemory(beta)];
let visits = Promise.resolve();
const modern = await modernHost(setup.replicated, alphas, (url) => {
  visits = visits.then(() => (url.includes("/connect/") ? giveToken(alpha, url) : approve(alpha, url, beta)));
});
assert.deepEqual((await modern.client.listTools()).tools.map((tool) => tool.name), ["get_account"]);
await assert.rejects(call(modern.client, "file_issue", { title: "Printer jams" }), v2.UnauthorizedError);
await modern.transport.finishAuth(alphas.kept.returned);
assert.equal(await call(modern.client, "file_issue", { title: "Printer jams" }), '{"number":1}');
await visits;

// The second person follows the links in refusals.
const older = await olderHost(setup.replicated, betas);
const write = { title: "Printer smokes" };
const connectLink = linkIn(await call(older, "file_issue", write));
await alpha.open(connectLink);
assert.equal(await alpha.heading(), "This link is another person's");
await giveToken(beta, connectLink);
const link = linkIn(await call(older, "file_issue", write));
const [alphasToken, betasToken] = [alphas, betas].map((memory) => memory.tokens().access_token);
for (const method of ["GET", "POST"]) {
  const body = method === "POST" ? "decision=approve" : undefined;
  const answer = await fetch(link, { method, body, redirect: "manual", headers: { Authorization: `Bearer ${betasToken}` } });
  assert.equal(answer.status, method === "GET" ? 303 : 403);
}
await approve(beta, link, alpha);
const asksNothing = new v2.Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
await asksNothing.connect(new v2.StreamableHTTPClientTransport(new URL(setup.replicated), { authProvider: alphas }));
assert.match(await call(asksNothing, "file_issue", write), /^Needs confirmation:/);
assert.equal(await call(older, "file_issue", write), '{"number":2}');
assert.deepEqual(await issues(), { "Printer jams": "alpha", "Printer smokes": "beta" });
console.log("ok: two people each connected a token and approved a write, through two replicas");

async function tokenFrom(issuer: string, client: string, resource: string): Promise<string> {
  const body = new URLSearchParams({ grant_type: "client_credentials", scope: "tickets:read", resource });
  const headers = { Authorization: `Basic ${btoa(`${client}:${client}`)}` };
  return (await (await fetch(`${issuer}/token`, { method: "POST", headers, body })).json()).access_token;
}
const refused = {
  "has expired": await tokenFrom(setup.issuer, "hasty", setup.replicated),
  "is no JWT": `${Buffer.from('{"alg":"none"}').toString("base64url")}.${alphasToken.split(".")[1]}.`,
  "is for another audience": await tokenFrom(setup.issuer, "robot", setup.single),
  "is from another issuer": await tokenFrom(`${setup.issuer}/other`, "robot", setup.replicated),
};
await sleep(2100);
for (const [reason, token] of Object.entries(refused)) {
  const answer = await post(token, "get_account");
  assert.deepEqual([answer.status, answer.headers.get("www-authenticate")!.includes(reason)], [401, true], reason);
}
assert.equal((await post(await tokenFrom(setup.issuer, "robot", setup.replicated), "get_account")).status, 200);
assert.match(await (await post(alphasToken, "get_account", { traceparent: setup.traceparent })).text(), /alpha/);
console.log("ok: tokens that are expired, unsigned, for another audience or from another issuer get 401");

let [isFlooding, turnedAway] = [true, 0];
const flood = Array.from({ length: 48 }, async () => {
  while (isFlooding) {
    const answer = await (await post(betasToken, "get_account")).text();
    if (answer.includes("rate_limited")) turnedAway++;
  }
});
for (let polite = 0; polite < 40 || turnedAway === 0; polite++) {
  assert.equal(await call(modern.client, "get_account"), '{"login":"alpha"}');
  await sleep(60);
}
isFlooding = false;
await Promise.all(flood);
console.log(`ok: a polite caller lost no call while ${turnedAway} of a flood were turned away`);

// With `api.oauth`, Gitea itself gives the tokens. They last six seconds, and each refresh token works once.
const alone = await olderHost(setup.single, new HostMemory(beta));
const accountPage = linkIn(await call(alone, "get_account"));
await beta.open(accountPage);
await fitsTheScreen(beta, "connect-page-oauth");
await beta.click("Connect");
await beta.agree();
assert.equal(await beta.heading(), "Connected");

const [program, ...leading]: string[] = setup.laptop;
const onLaptop = (...more: string[]): string => execFileSync(program, [...leading, ...more], { encoding: "utf8" }).trim();
const login = spawn(program, [...leading, "login"], { stdio: ["ignore", "pipe", "inherit"] });
const exited = once(login, "exit");
for await (const line of createInterface(login.stdout)) if (line.startsWith("http")) await alpha.open(line);
assert.deepEqual([await exited, await alpha.heading()], [[0, null], "Connected"]);

await sleep(6500);
const together = await Promise.all(Array.from({ length: 10 }, () => call(alone, "get_account")));
assert.deepEqual([...new Set(together), onLaptop("call", "get_account")], ['{"login":"beta"}', '{"login":"alpha"}']);
await beta.click("Disconnect");
assert.equal(linkIn(await call(alone, "get_account")), accountPage);
assert.match(onLaptop("logout"), /dropped/);
console.log("ok: Gitea's own OAuth, on the page and with `login`, with a refresh of each token");

await Promise.all([modern.client, asksNothing, older, alone, browser].map((each) => each.close()));
