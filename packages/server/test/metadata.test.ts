import { expect, it } from "vitest";
import {
  applyMetadata,
  expireMetadata,
  NO_METADATA,
  visibleMetadata,
} from "../src/model/metadata.js";

const apply = (...reports) =>
  reports.reduce((all, report) => applyMetadata(all, { source: "s", ...report }, 0), NO_METADATA);
const shown = (metadata, agent = "a", sources = []) => visibleMetadata(metadata, agent, sources);
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const tokens = (prefix, count) => Object.fromEntries(many(count, (n) => [`${prefix}${n}`, "v"]));

it("replaces a source's record, patches it with a clear, and leaves it for tokens alone", () => {
  const first = { title: "t", display_agent: "d" };
  expect(shown(apply(first, { title: "u" }))).toEqual({ title: "u" });
  expect(shown(apply(first, { clear_title: true }))).toEqual({ display_agent: "d" });
  expect(shown(apply(first, { tokens: { k: "v" } }))).toEqual({ ...first, tokens: { k: "v" } });
});

it("takes the newest value of each field and label across sources", () => {
  const metadata = apply(
    { source: "one", title: "old", state_labels: { idle: "i", working: "w" } },
    { source: "two", title: "new", state_labels: { working: "W" } },
    { source: "one", clear_display_agent: true },
  );
  expect(shown(metadata)).toEqual({ title: "new", state_labels: { idle: "i", working: "W" } });
});

it("hides guarded fields while a guard fails, and never tokens", () => {
  const metadata = apply({ title: "t", tokens: { k: "v" }, agent: "a", applies_to_source: "x" });
  expect(shown(metadata, "a", [undefined, "x"]).title).toBe("t");
  expect(shown(metadata, "b", ["x"])).toEqual({ tokens: { k: "v" } });
  expect(shown(metadata, "a", ["y"])).toEqual({ tokens: { k: "v" } });
});

it("expires the record and each token on its own", () => {
  const metadata = apply(
    { title: "t", tokens: { short: "1", long: "1" }, ttl_ms: 100 },
    { tokens: { long: "2" }, ttl_ms: 200 },
  );
  expect(shown(expireMetadata(metadata, 100))).toEqual({ tokens: { long: "2" } });
  expect(shown(expireMetadata(metadata, 200))).toEqual({});
});

it("deletes a token for null or a blank, and takes any allowed name", () => {
  const named = JSON.parse('{"__proto__": "p", "a": "1", "b": "2"}');
  const metadata = apply({ tokens: named }, { tokens: { a: null, b: " " } });
  expect(Object.entries(shown(metadata).tokens)).toEqual([["__proto__", "p"]]);
});

it("strips control characters and cuts to 80 code points", () => {
  expect(shown(apply({ title: " \x1b[2Ja\n\x9bb " })).title).toBe("[2Jab");
  expect(shown(apply({ title: "🙂".repeat(100) })).title).toBe("🙂".repeat(80));
});

it("drops a stale seq, and passes a report without one", () => {
  const metadata = apply({ title: "t", seq: 5n });
  expect(applyMetadata(metadata, { source: "s", title: "u", seq: 5n }, 0)).toBeUndefined();
  expect(shown(applyMetadata(metadata, { source: "s", title: "u" }, 0)).title).toBe("u");
});

it.each([
  ["invalid_metadata_source", [{ source: "a b", title: "t" }]],
  ["invalid_metadata_source", [{ source: "x".repeat(81), title: "t" }]],
  ["invalid_metadata_ttl", [{ title: "t", ttl_ms: 0 }]],
  ["invalid_metadata_ttl", [{ title: "t", ttl_ms: 86_400_001 }]],
  ["invalid_metadata_token", [{ tokens: { "a.b": "v" } }]],
  ["invalid_metadata_token", [{ tokens: tokens("k", 17) }]],
  ["invalid_metadata_token", [{ tokens: { ["k".repeat(33)]: "v" } }]],
  ["metadata_token_limit", many(3, (n) => ({ tokens: tokens(`k${n}_`, 11) }))],
  [
    "metadata_sequence_source_limit",
    many(33, (n) => ({ source: `s${n}`, seq: 1n, tokens: { k: "v" } })),
  ],
  ["invalid_state_label", [{ state_labels: { busy: "b" } }]],
  ["invalid_metadata_request", [{}]],
  ["invalid_metadata_request", [{ title: "t", clear_title: true }]],
])("refuses with %s (%#)", (code, reports) => {
  expect(() => apply(...reports)).toThrow(expect.objectContaining({ code }));
});
