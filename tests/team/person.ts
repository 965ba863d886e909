// A person with a browser of their own, and the OAuth side of their host.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Browser, Page } from "playwright-core";

const returns = createServer((_, response) => response.end("Back in the host.")).listen(0, "127.0.0.1").unref();
await new Promise((listening) => returns.once("listening", listening));
const REDIRECT_URL = `http://127.0.0.1:${(returns.address() as AddressInfo).port}/returned`;

export class Person {
  name: string;
  page: Page;
  giteaPassword: string;
  giteaToken: string;

  constructor(name: string, page: Page, [password, token]: string[]) {
    [this.name, this.page, this.giteaPassword, this.giteaToken] = [name, page, password, token];
  }

  /** On a phone's screen. */
  static async at(browser: Browser, name: string, account: string[]): Promise<Person> {
    const context = await browser.newContext({ ignoreHTTPSErrors: true, viewport: { width: 360, height: 640 } });
    // The issuer's own pages ask for a font elsewhere.
    await context.route((url) => !["127.0.0.1", "localhost"].includes(url.hostname), (route) => route.abort());
    return new Person(name, await context.newPage(), account);
  }

  /** Opens `url`, and signs in and agrees wherever the issuer or Gitea asks. */
  async open(url: string | URL): Promise<void> {
    await this.page.goto(String(url));
    await this.agree();
  }

  async agree(): Promise<void> {
    const { page } = this;
    const has = async (selector: string): Promise<boolean> => (await page.locator(selector).count()) > 0;
    for (;;) {
      if (await has("[name=login]")) {
        await page.fill("[name=login]", this.name);
        await page.fill("[name=password]", "any");
      } else if (await has("[name=user_name]")) {
        await page.fill("[name=user_name]", this.name);
        await page.fill("[name=password]", this.giteaPassword);
      } else if (!(await has("[name=prompt], #authorize-app"))) {
        return;
      }
      await this.click(/^(Sign.in|Continue|Authorize Application)$/i);
    }
  }

  /** Returns once the next page has loaded. */
  async click(button: string | RegExp): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.page.getByRole("button", { name: button, exact: true }).click()]);
  }

  async heading(): Promise<string | null> {
    return this.page.textContent("h1");
  }
}

/** What an official client keeps of OAuth. It registers itself, and has its person's browser do the rest. */
export class HostMemory {
  person: Person;
  /** Asked for the first time, in place of those that the server names. */
  firstScope?: string;
  kept: Record<string, any> = {};
  redirectUrl = REDIRECT_URL;
  clientMetadata = { redirect_uris: [REDIRECT_URL], token_endpoint_auth_method: "none", application_type: "native" };

  constructor(person: Person, firstScope?: string) {
    [this.person, this.firstScope] = [person, firstScope];
  }

  clientInformation = () => this.kept.client;
  saveClientInformation = (client: unknown) => void (this.kept.client = client);
  tokens = () => this.kept.tokens;
  saveTokens = (tokens: unknown) => void (this.kept.tokens = tokens);
  codeVerifier = () => this.kept.verifier;
  saveCodeVerifier = (verifier: string) => void (this.kept.verifier = verifier);
  discoveryState = () => this.kept.discovery;
  saveDiscoveryState = (state: unknown) => void (this.kept.discovery = state);

  redirectToAuthorization = async (url: URL): Promise<void> => {
    if (this.firstScope) url.searchParams.set("scope", this.firstScope);
    this.firstScope = undefined;
    await this.person.open(url);
    this.kept.returned = new URL(this.person.page.url()).searchParams;
  };
}
