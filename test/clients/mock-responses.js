import { serveEvents } from "./mock-server.js";

/** Like `mockModel`, behind OpenAI's Responses API, which Codex speaks. */
export async function mockResponses(steps) {
  const seen = { tools: [], results: [], lastRequest: "" };

  async function nextItem({ tools = [], input, instructions }) {
    const offered = tools.flatMap((tool) => tool.tools?.map(({ name }) => ({ name, namespace: tool.name })) ?? tool);
    seen.tools = offered.map(({ name }) => name);
    seen.results = input
      .filter(({ type }) => type === "function_call_output")
      .map(({ output }) => JSON.stringify(output));
    seen.lastRequest = JSON.stringify(input);
    seen.system = instructions;
    const step = steps[seen.results.length];
    const tool = step && offered.find(({ name }) => name?.endsWith(step.tool));
    if (!tool) return { type: "message", role: "assistant", content: [{ type: "output_text", text: "done" }] };
    await step.before?.();
    const [id, { name, namespace }] = [`call_${seen.results.length}`, tool];
    return { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(step.input) };
  }

  const server = await serveEvents(/^\/v1\/responses$/, async (body) => {
    const item = await nextItem(body);
    return {
      "response.created": { response: { id: "r" } },
      "response.output_item.done": { item },
      "response.completed": { response: { id: "r" } },
    };
  });
  return { ...server, seen };
}
