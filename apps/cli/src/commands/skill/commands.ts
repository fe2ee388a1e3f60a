import type { Command } from "commander";
import { examples } from "../../output/help.js";

export function addSkillCommand(program: Command): void {
  program
    .command("skill")
    .description("print a SKILL.md that teaches an agent to start, ask and read other agents")
    .addHelpText("after", examples({ "nagi skill > SKILLS_FOLDER/nagi/SKILL.md": "" }))
    .action(async () => (await import("./print.js")).printSkill());
}
