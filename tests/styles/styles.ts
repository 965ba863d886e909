// Each style in each place: how a library reads it back, and which values it cannot carry.
import type { IncomingMessage } from "node:http";
import cookie from "cookie";
import qs from "qs";
import uriTemplate from "uri-templates";

export type Kind = "scalar" | "list" | "object" | "nested" | "file" | "files";
export type Sent = { request: IncomingMessage; path: string; query: string; body: Buffer };
export type Style = {
  place: "path" | "query" | "headers" | "cookies" | "form" | "multipart";
  entry?: object;
  kinds: Kind[];
  /** The value, in which every scalar is text unless the style is JSON. */
  read: (sent: Sent, kind: Kind) => unknown;
  /** Text within a value that may get `Needs:`. */
  refuses?: RegExp;
  /** A limit of the style itself: text within a list or an object that no reader can get back. */
  blurs?: RegExp;
  /** The same for any text. */
  loses?: RegExp;
};

const FLAT: Kind[] = ["scalar", "list", "object"];
const JSON_STYLE = { media_type: "application/json" };
const DELIMITERS = { spaceDelimited: " ", pipeDelimited: "|", tabDelimited: "\t" };
const holding = (text: string): RegExp => new RegExp(`[${text}]`);

/** Without `explode`, an object is its keys and values by turns. */
function shaped(read: unknown, kind: Kind): unknown {
  if (kind === "scalar") return Array.isArray(read) && read.length === 1 ? read[0] : read;
  if (typeof read === "object" && !Array.isArray(read)) return read;
  const words = [read].flat();
  if (kind === "list") return words;
  return Object.fromEntries(words.flatMap((word, at) => (at % 2 ? [] : [[word, words[at + 1]]])));
}

const byTemplate = (template: string, text: string, kind: Kind): unknown =>
  shaped(uriTemplate(template).fromUri(text)?.v, kind);
const split = (text: string, delimiter: string, kind: Kind): unknown =>
  kind === "scalar" ? text : shaped(text.split(delimiter), kind);
const exploded = (pairs: Iterable<[string, unknown]>, kind: Kind): unknown =>
  kind === "object" ? Object.fromEntries(pairs) : shaped([...pairs].map(([name, text]) => name === "v" && text), kind);

const inPath: Style[] = Object.entries({ simple: "", label: ".", matrix: ";" }).flatMap(([style, sign]) =>
  [false, true].map((explode): Style => ({
    place: "path",
    entry: { style, explode },
    kinds: FLAT,
    read: ({ path }, kind) => byTemplate(`{${sign}v${explode ? "*" : ""}}`, path, kind),
    // Nothing may turn the path into another.
    refuses: /^$|(^|[/\\])\.{0,2}($|[/\\])/,
    // The library misreads `;v` among others, which is RFC 6570's empty item.
    blurs: style === "matrix" && explode ? /^$/ : undefined,
    // RFC 6570 leaves a dot unescaped.
    loses: style === "label" && explode ? /\./ : undefined,
  })),
);

/** A query and a form are written alike. */
function asPairs(place: "query" | "form"): Style[] {
  const text = (sent: Sent): string => (place === "query" ? sent.query : sent.body.toString());
  const pairs = (sent: Sent): URLSearchParams => new URLSearchParams(text(sent));
  const deep = (sent: Sent): unknown => qs.parse(text(sent), { depth: 10 }).v;
  const styles: Omit<Style, "place">[] = [
    { kinds: FLAT, read: (sent, kind) => shaped(deep(sent), kind), blurs: /[[\]]/ },
    { entry: { style: "form" }, kinds: FLAT, read: (sent, kind) => exploded(pairs(sent), kind) },
    { entry: { explode: false }, kinds: FLAT, read: (sent, kind) => byTemplate("{?v}", `?${text(sent)}`, kind) },
    // What is percent-encoded already passes as it is.
    { entry: { allow_reserved: true }, kinds: FLAT, read: (sent, kind) => exploded(pairs(sent), kind), loses: /%[0-9a-f]{2}/i },
    { entry: { style: "deepObject" }, kinds: ["object", "nested"], read: deep, blurs: /[[\]]/ },
    { entry: JSON_STYLE, kinds: [...FLAT, "nested"], read: (sent) => JSON.parse(pairs(sent).get("v")) },
    { entry: { ...JSON_STYLE, explode: true }, kinds: ["list"], read: (sent) => pairs(sent).getAll("v").map((it) => JSON.parse(it)) },
    ...Object.entries(DELIMITERS).map(([style, delimiter]) => ({
      entry: { style },
      kinds: FLAT,
      read: (sent: Sent, kind: Kind) => split(pairs(sent).get("v"), delimiter, kind),
      refuses: holding(delimiter),
    })),
  ];
  return styles.map((style) => ({ place, ...style }));
}

// node gives a character for each byte of a header.
const header = ({ request }: Sent, name = "v"): string => Buffer.from(request.headers[name] as string, "latin1").toString();
// HTTP has no escapes in a header, and drops the blanks around one.
const inHeader = { place: "headers", refuses: /[\r\n]/, loses: /^[ \t]|[ \t]$/ } as const;
const inHeaders: Style[] = [
  { ...inHeader, entry: { style: "simple" }, kinds: FLAT, read: (sent, kind) => split(header(sent), ",", kind), blurs: /,/ },
  {
    ...inHeader,
    entry: { explode: true },
    kinds: ["object"],
    read: (sent) => qs.parse(header(sent), { delimiter: ",", depth: 0, decoder: (text: string) => text }),
    blurs: /[,=[\]%]/,
  },
  { ...inHeader, entry: { style: "pipeDelimited" }, kinds: FLAT, read: (sent, kind) => split(header(sent), "|", kind), refuses: /[\r\n|]/ },
  { place: "headers", entry: JSON_STYLE, kinds: [...FLAT, "nested"], read: (sent) => JSON.parse(header(sent)) },
];

const cookies = (sent: Sent, decode = decodeURIComponent): Record<string, string> =>
  cookie.parse(header(sent, "cookie"), { decode });
const asItIs = (text: string): string => text;
const inCookies: Style[] = [
  { place: "cookies", kinds: ["scalar"], read: (sent) => cookies(sent).v },
  {
    place: "cookies",
    kinds: ["object"],
    read: (sent) => Object.fromEntries(Object.entries(cookies(sent)).map(([name, text]) => [decodeURIComponent(name), text])),
  },
  { place: "cookies", entry: { explode: false }, kinds: FLAT, read: (sent, kind) => byTemplate("{?v}", `?v=${cookies(sent, asItIs).v}`, kind) },
  // This style escapes nothing.
  { place: "cookies", entry: { style: "cookie" }, kinds: ["scalar"], read: (sent) => cookies(sent, asItIs).v, refuses: /[^!-~]|[;,"\\]/, loses: /^[ \t"]|[ \t]$/ },
  { place: "cookies", entry: JSON_STYLE, kinds: [...FLAT, "nested"], read: (sent) => JSON.parse(cookies(sent).v) },
];

const parts = ({ request, body }: Sent): Promise<FormData> =>
  new Response(body, { headers: { "content-type": request.headers["content-type"] } }).formData();
const asSent = async (file: File): Promise<object> => ({
  name: file.name,
  media_type: file.type,
  base64: Buffer.from(await file.arrayBuffer()).toString("base64"),
});
const inParts: Style[] = [
  { place: "multipart", kinds: ["scalar", "list"], read: async (sent, kind) => exploded(await parts(sent), kind) },
  { place: "multipart", entry: JSON_STYLE, kinds: [...FLAT, "nested"], read: async (sent) => JSON.parse((await parts(sent)).get("v") as string) },
  // Nothing is escaped within a part.
  { place: "multipart", entry: { explode: false }, kinds: FLAT, read: async (sent, kind) => split((await parts(sent)).get("v") as string, ",", kind), blurs: /,/ },
  {
    place: "multipart",
    entry: { style: "file" },
    kinds: ["file", "files"],
    read: async (sent, kind) => {
      const files = await Promise.all(((await parts(sent)).getAll("v") as File[]).map(asSent));
      return kind === "file" ? files[0] : files;
    },
  },
];

export const styles: Style[] = [
  ...inPath,
  { place: "path", entry: JSON_STYLE, kinds: [...FLAT, "nested"], read: ({ path }) => JSON.parse(decodeURIComponent(path)), refuses: /[/\\"\0-\x1f]\.{1,2}[/\\"\0-\x1f]/ },
  ...asPairs("query"),
  ...asPairs("form"),
  ...inHeaders,
  ...inCookies,
  ...inParts,
];
