import {
  ApiError,
  encodeRequest,
  LINE_TOO_LONG,
  MAX_REQUEST_BYTES,
  MAX_SEQ,
  methods,
  parseRequest,
} from "@nagi/protocol";
import fc from "fast-check";
import { describe, expect, it } from "vitest";

const SEEDED = { seed: 16, numRuns: 500 };
const REPORT = { pane_id: "w1:p1", source: "custom:ci", agent: "linter", state: "idle" };
const FIELDS = JSON.stringify(REPORT).slice(1, -1);

const report = (extra) => `{"id":"a","method":"pane.report_agent","params":{${FIELDS},${extra}}}`;
const line = (method, params) => JSON.stringify({ id: "a", method, params });

function refusal(text) {
  try {
    parseRequest(text);
  } catch (error) {
    expect(error).toBeInstanceOf(ApiError);
    return `${error.code}: ${error.message}`;
  }
  return "accepted";
}

describe("seq", () => {
  it.each([
    ['"seq":7', 7n],
    ['"seq":0', 0n],
    ['"seq":9007199254740993', 9007199254740993n],
    ['"seq" : 1798200000123456789 ', 1798200000123456789n],
    ['"seq":18446744073709551615', MAX_SEQ],
    ['"s\\u0065q":1798200000123456789', 1798200000123456789n],
    ['"seq":1798200000123456781,"seq":1798200000123456782', 1798200000123456782n],
    ['"message":"\\"seq\\":5 \\\\","seq":1798200000123456789', 1798200000123456789n],
    ['"x":{"seq":1},"seq":1798200000123456789,"y":[{"params":{"seq":2}}]', 1798200000123456789n],
    ['"x":{"seq":1798200000123456789}', undefined],
    ['"x":{"seq":1798200000123456781},"s\\u0065q":1798200000123456782', 1798200000123456782n],
    ['"seq":null', undefined],
  ])("is read exactly from %s", (extra, seq) => {
    expect(parseRequest(report(extra)).params.seq).toBe(seq);
  });

  it.each(["-1", "1.5", '"7"', "1e30", "1e999", "18446744073709551616", "[1]", "9".repeat(400)])(
    "refuses %s",
    (seq) => {
      expect(refusal(report(`"seq":${seq}`))).toMatch(/^invalid_request: params\.seq: expected a/);
    },
  );

  it("is found behind a message of escapes that fills the limit", () => {
    const message = JSON.stringify('"'.repeat(MAX_REQUEST_BYTES / 2 - 200));
    const { params } = parseRequest(report(`"message":${message},"seq":1798200000123456789`));
    expect(params.seq).toBe(1798200000123456789n);
  });

  it("survives encoding and parsing, whatever surrounds it", () => {
    const decoy = fc.string({
      unit: fc.constantFrom('"seq":', "1", "\\", '"', "}", "\n", "é", "\u2028"),
    });
    fc.assert(
      fc.property(fc.bigInt(0n, MAX_SEQ), decoy, fc.jsonValue(), (seq, message, extra) => {
        const params = { seq, ...REPORT, message, extra };
        expect(parseRequest(encodeRequest(message, "pane.report_agent", params))).toEqual({
          id: message,
          method: "pane.report_agent",
          params: { ...REPORT, seq, message },
        });
      }),
      SEEDED,
    );
  });
});

describe("a request", () => {
  it("loses unknown fields and null params", () => {
    expect(parseRequest(line("pane.list", { workspace_id: null, later: 1 })).params).toEqual({});
  });

  it("keeps a token of any name, and the null that deletes one", () => {
    const tokens = '{"constructor":"a","__proto__":"b","old":null}';
    const { params } = parseRequest(
      `{"id":"a","method":"pane.report_metadata","params":{"pane_id":"p","source":"s","tokens":${tokens}}}`,
    );
    expect(JSON.stringify(params.tokens)).toBe(tokens);
  });

  it.each([
    ["{", "not valid JSON"],
    ["[]", "must be an object"],
    ['{"method":"ping","params":{}}', "id must be a string"],
    ['{"id":"a","params":{}}', "method must be a string"],
    ['{"id":"a","method":"ping"}', "params must be an object"],
    [line("ping", []), "params must be an object"],
    [line("pane.run", {}), 'unknown method "pane.run"'],
    [line("toString", {}), 'unknown method "toString"'],
    [line("pane.get", {}), "params.pane_id is required"],
    [line("pane.report_agent", { ...REPORT, state: "done" }), "params.state"],
    [line("workspace.create", { env: ["A=1"] }), "params.env"],
    [line("agent.start", { name: "a", argv: [] }), "params.argv"],
    [line("events.subscribe", { subscriptions: [{ type: "x" }] }), "params.subscriptions.0.type"],
    [
      line("pane.release_agent", {
        ...REPORT,
        ancestors: Array(65).fill({ pid: 1 }),
      }),
      "params.ancestors",
    ],
  ])("is refused with its cause: %s", (text, cause) => {
    expect(refusal(text)).toMatch(/^invalid_request: /);
    expect(refusal(text)).toContain(cause);
  });

  it.each([
    ["pane.resize", { pane_id: "p", rows: 1 }, "cols", 2000],
    ["pane.resize", { pane_id: "p", cols: 1 }, "rows", 2000],
    ["agent.ask", { target: "p", text: "a" }, "timeout_ms", 2 ** 31 - 1],
  ])("for %s with %j takes a %s of up to %d", (method, params, field, most) => {
    expect(refusal(line(method, { ...params, [field]: most }))).toBe("accepted");
    expect(refusal(line(method, { ...params, [field]: most + 1 }))).toContain(`params.${field}`);
  });

  it("is refused when over the limit", () => {
    expect(refusal(LINE_TOO_LONG)).toMatch(/^request_too_large: /);
  });

  it("is not quoted back at length", () => {
    expect(refusal(line("x".repeat(100_000), {})).length).toBeLessThan(400);
  });

  it("may nest as deep as the limit allows", () => {
    const deep = "[".repeat(400_000) + "]".repeat(400_000);
    expect(refusal(report(`"x":${deep},"seq":1798200000123456789`))).toBe("accepted");
    expect(refusal(report(`"message":${deep}`))).toContain("params.message");
  });
});

describe("fuzzing", () => {
  const OUTCOME = /^(accepted$|invalid_request: )/;

  it("any values under a method's own field names are accepted or refused with a code", () => {
    const request = fc.constantFrom(...Object.keys(methods)).chain((method) => {
      const names = fc.constantFrom("seq", ...Object.keys(methods[method].params.entries));
      const value = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.string(), fc.double());
      return fc.dictionary(names, value).map((params) => line(method, params));
    });
    fc.assert(
      fc.property(request, (text) => {
        expect(refusal(text)).toMatch(OUTCOME);
      }),
      { ...SEEDED, numRuns: 2000 },
    );
  });

  it("a damaged line is accepted or refused with a code", () => {
    const whole = report('"message":"a\\"b","seq":1798200000123456789,"ancestors":[{"pid":1}]');
    const junk = fc.string({ unit: fc.constantFrom(...'{}[]",:\\-.e09 \0é'), maxLength: 3 });
    fc.assert(
      fc.property(fc.nat(whole.length), fc.nat(4), junk, (at, cut, insert) => {
        expect(refusal(whole.slice(0, at) + insert + whole.slice(at + cut))).toMatch(OUTCOME);
      }),
      { ...SEEDED, numRuns: 3000 },
    );
  });
});
