import { ApiError, type NagiEvent, type StatusEvent, type Subscription } from "@nagi/protocol";
import type { ClientEvents } from "../subscribers/client-events.js";
import { describeStatus } from "../subscribers/describe.js";
import type { Clock } from "../support/clock.js";
import type { Registry } from "../workspaces/registry.js";
import type { Handlers, MethodsOf } from "./handlers.js";

const STATUS_EVENT = "pane.agent_status_changed";
const WAIT_EVENT = "pane_agent_status_changed";

function wants(subscription: Subscription, event: NagiEvent): boolean {
  if (subscription.type !== STATUS_EVENT)
    return subscription.type.replace(".", "_") === event.event;
  if (event.event !== STATUS_EVENT) return false;
  const { pane_id = event.data.pane_id, agent_status = event.data.agent_status } = subscription;
  return pane_id === event.data.pane_id && agent_status === event.data.agent_status;
}

export function eventMethods(
  registry: Registry,
  events: ClientEvents,
  clock: Clock,
): Handlers<MethodsOf<"events.">> {
  return {
    "events.subscribe": ({ subscriptions: given }, client) => {
      // Each event is tested against each subscription, so repeats must not add up.
      const subscriptions = [
        ...new Map(given.map((each) => [JSON.stringify(each), each])).values(),
      ];
      const filters = subscriptions.filter((each) => each.type === STATUS_EVENT);
      for (const { pane_id } of filters) if (pane_id !== undefined) registry.row(pane_id);

      client.afterAnswer(() => {
        const deliver = (wanted: readonly Subscription[], event: NagiEvent): void => {
          if (wanted.some((subscription) => wants(subscription, event))) client.send(event);
        };
        const byStatus = filters.filter(({ agent_status }) => agent_status !== undefined);
        for (const pane of byStatus.length > 0 ? registry.listRows() : []) {
          deliver(byStatus, { event: STATUS_EVENT, data: describeStatus(pane) });
        }
        client.hold(events.listen((event) => deliver(subscriptions, event)));
      });
      return { type: "subscription_started" };
    },

    "events.wait": async ({ match_event, timeout_ms }, client) => {
      const { event: name, pane_id, agent_status } = match_event;
      if (name !== WAIT_EVENT || pane_id === undefined || agent_status === undefined) {
        throw new ApiError(
          "unsupported_event_wait_match",
          `only ${WAIT_EVENT} with a pane_id and an agent_status can be waited for`,
        );
      }
      const current = describeStatus(registry.row(pane_id));
      const cleanUps: (() => void)[] = [];
      const data = await new Promise<StatusEvent["data"]>((resolve, reject) => {
        if (current.agent_status === agent_status) resolve(current);
        const giveUp = (): void =>
          reject(new ApiError("timeout", "timed out waiting for agent status change"));
        if (timeout_ms !== undefined) cleanUps.push(clock.after(timeout_ms, giveUp));
        const stopListening = events.listen(({ event, data }) => {
          if (!("pane_id" in data) || data.pane_id !== pane_id) return;
          if (event === "pane_closed")
            reject(new ApiError("pane_not_found", `pane ${pane_id} closed`));
          if (event === STATUS_EVENT && data.agent_status === agent_status) resolve(data);
        });
        cleanUps.push(stopListening, client.hold(giveUp));
      }).finally(() => {
        for (const cleanUp of cleanUps) cleanUp();
      });
      const event = { event: WAIT_EVENT, data: { type: WAIT_EVENT, ...data } } as const;
      return { type: "wait_matched", event };
    },
  };
}
