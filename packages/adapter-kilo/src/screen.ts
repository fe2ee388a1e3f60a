// Kilo Code CLI is a fork of OpenCode, and draws the same input box, footer and panels (7.7.9).
export { input, screen } from "@nagi/adapter-opencode/family";
