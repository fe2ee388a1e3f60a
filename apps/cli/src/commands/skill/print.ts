import skill from "./SKILL.md?raw";

export function printSkill(): void {
  process.stdout.write(skill);
}
