import { ApiError } from "@nagi/protocol";
import type { Services } from "../services.js";
import { type DropFolder, openDropFolder } from "./drop-folder.js";
import type { ReportIntake } from "./intake.js";

/** Feeds the drop folder to the intake. Resolves once what an earlier server left is applied. */
export async function followDrops(services: Services, intake: ReportIntake): Promise<DropFolder> {
  const { dropDir, log } = services;
  let backlog: Promise<void>[] | undefined = [];
  const folder = openDropFolder({
    dir: dropDir,
    adapters: () => services.catalog.adapters,
    log: (message) => log.info(message),
    onReport: (report, { cwd }) => {
      const deliver = async (): Promise<void> => {
        try {
          await intake.receive(report, cwd);
        } catch (error) {
          // A hook may well outlive its pane, and has nobody to take a refusal.
          if (!(error instanceof ApiError)) log.error("applying a hook's event", error);
        }
      };
      const delivered = deliver();
      backlog?.push(delivered);
      // During a restore nothing is saved, so the file is the only record of the event.
      return delivered.then(() => services.saver.resumed);
    },
  });
  const pending = backlog;
  backlog = undefined;
  await Promise.all(pending);
  return folder;
}
