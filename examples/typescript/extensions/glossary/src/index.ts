import { Type } from "@sinclair/typebox";
import type { OpenClawPluginApi } from "openclaw/plugin-sdk";
import { define } from "./terms.js";

export default function register(api: OpenClawPluginApi) {
  api.registerTool({
    name: "define",
    label: "Define",
    description: "Explains one of the team's abbreviations.",
    parameters: Type.Object({ term: Type.String() }),
    async execute(_callId: string, params: { term: string }) {
      const text = `${await define(params.term)} (${api.pluginConfig?.team})`;
      return { content: [{ type: "text", text }], details: {} };
    },
  });
  api.registerCommand({
    name: "define",
    description: "Explains an abbreviation without asking the model.",
    acceptsArgs: true,
    handler: async ({ args }) => ({ text: await define(args ?? "") }),
  });
}
