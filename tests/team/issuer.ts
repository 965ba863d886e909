// A real issuer, which takes any name with any password. Takes: ISSUER SERVER...
// Below /other it is a second one, with the same keys.
import { generateKeyPairSync } from "node:crypto";
import { createServer } from "node:http";
import Provider from "oidc-provider";

const [issuer, ...servers]: string[] = process.argv.slice(2);
const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });

function provider(address: string): Provider {
  return new Provider(address, {
    jwks: { keys: [key] },
    cookies: { keys: ["for tests"] },
    clients: [
      {
        client_id: process.env.TOOLCHARTER_OAUTH_CLIENT_ID,
        client_secret: process.env.TOOLCHARTER_OAUTH_CLIENT_SECRET,
        redirect_uris: servers.map((server) => `${server}/callback`),
      },
      // For tokens that no person's client would be given.
      ...["robot", "hasty"].map((client_id) => ({
        client_id,
        client_secret: client_id,
        grant_types: ["client_credentials"],
        response_types: [],
      })),
    ],
    scopes: ["openid", "offline_access", "tickets:read", "tickets:write"],
    findAccount: (_: unknown, accountId: string) => ({ accountId, claims: () => ({ sub: accountId }) }),
    ttl: {
      ...Object.fromEntries(["AccessToken", "Grant", "IdToken", "Interaction", "Session"].map((kind) => [kind, 600])),
      ClientCredentials: (_: unknown, token: { clientId: string }) => (token.clientId === "hasty" ? 1 : 600),
    },
    features: {
      registration: { enabled: true },
      clientCredentials: { enabled: true },
      resourceIndicators: {
        getResourceServerInfo: () => ({ scope: "tickets:read tickets:write", accessTokenFormat: "jwt" }),
      },
    },
  });
}

const [own, other] = [issuer, `${issuer}/other`].map((address) => provider(address).callback());
createServer((request, response) => {
  const isOther = request.url!.startsWith("/other/");
  if (isOther) request.url = request.url!.slice("/other".length);
  (isOther ? other : own)(request, response);
}).listen(Number(new URL(issuer).port), "127.0.0.1");
