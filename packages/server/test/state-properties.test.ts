import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { nextDeadline } from "../src/model/advance.js";
import { IGNORED } from "../src/model/reports.js";
import { authorship } from "../src/model/status.js";
import { FORGET_MS, SETTLE_MS } from "../src/model/tracked-state.js";
import { custom, from, model, NESTED, ROOT } from "./state-harness.js";

describe("with shuffled, repeated and stale reports", () => {
  const options = { seed: 20_261_225, numRuns: 300 };
  const state = fc.constantFrom("idle", "working", "blocked");
  const BASE = 2n ** 60n;

  it("ends in the state and session of the newest report, whatever a nested run sends", () => {
    const history = fc
      .array(fc.record({ state, conversationId: fc.constantFrom("a", "b") }), { minLength: 1 })
      .map((steps) => steps.map((step, index) => ({ ...step, seq: BASE + BigInt(index) })));
    const nested = fc.record({ state, seq: fc.bigInt(BASE, BASE + 99n) });
    const deliveries = fc.tuple(history, fc.array(nested)).chain(([own, others]) => {
      const noise = others.map((report) => ({ ...report, conversationId: "n", origin: NESTED }));
      const all = [...own, ...own, ...noise];
      return fc.tuple(fc.constant(own.at(-1)), fc.shuffledSubarray(all, { minLength: all.length }));
    });
    fc.assert(
      fc.property(deliveries, fc.nat(2 * SETTLE_MS), ([newest, reports], gap) => {
        const pane = model();
        pane.start("hooked");
        for (const report of reports) {
          pane.report("hooked", report.state, report);
          pane.wait(gap);
        }
        pane.wait(SETTLE_MS);
        expect(pane.status === "done" ? "idle" : pane.status).toBe(newest.state);
        expect(pane.id).toBe(newest.conversationId);
      }),
      options,
    );
  });

  it("holds its invariants under any mix of events", () => {
    const agent = fc.constantFrom("hooked", "filed", "drawn", "linter");
    const report = fc
      .tuple(
        agent,
        fc.record({
          type: fc.constantFrom("state", "state", "conversation", "release"),
          state,
          seq: fc.option(fc.bigInt(0n, 20n), { nil: undefined }),
          conversationId: fc.constantFrom(undefined, "a", "b", "-bad"),
          origin: fc.constantFrom(ROOT, NESTED, { kind: "unknown" }),
        }),
        fc.constantFrom({}, {}, custom),
      )
      .map(([name, fields, source]) => from(name, { ...fields, ...source }));
    const job = fc.record({ pid: fc.nat(3), agent: fc.constantFrom(undefined, "hooked", "drawn") });
    const other = fc.oneof(
      fc.record({ type: fc.constant("foreground"), job: fc.option(job, { nil: undefined }) }),
      fc.record({ type: fc.constant("screen"), state, visible: fc.boolean() }),
      fc.record({ type: fc.constant("viewed"), viewed: fc.boolean() }),
      fc.constantFrom({ type: "exit" }, { type: "clear" }),
    );
    const steps = fc.array(fc.tuple(fc.oneof(report, other), fc.nat(1500)), {
      maxLength: 60,
      size: "max",
    });
    fc.assert(
      fc.property(steps, (events) => {
        const pane = model();
        for (const [event, pause] of events) {
          const before = Object.freeze(pane.state);
          const ignored = pane.send(event);
          const after = pane.state;
          const official = event.known && event.source === `nagi:${event.agent}`;
          if (event.source && (!official || event.type === "release" || event.origin === NESTED)) {
            expect(after.conversation).toBe(before.conversation);
          }
          if (ignored && ignored !== IGNORED.screenAuthority) {
            expect(after.reporter).toBe(before.reporter);
          }
          expect(after.conversation?.id).not.toBe("-bad");
          expect(after.viewed && after.shown.status === "done").toBe(false);
          expect(after.reporter?.official && after.reporter.agent === "drawn").toBeFalsy();
          pane.wait(pause);
        }
        pane.wait(FORGET_MS);
        expect(nextDeadline(pane.state)).toBeUndefined();
        expect(pane.status === "done" ? "idle" : pane.status).toBe(authorship(pane.state).state);
      }),
      options,
    );
  });
});
