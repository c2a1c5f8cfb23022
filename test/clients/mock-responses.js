import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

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

  const server = createServer(async (request, response) => {
    if (request.url !== "/v1/responses") return response.writeHead(404).end("{}");
    const item = await nextItem(await json(request));
    const events = {
      "response.created": { response: { id: "r" } },
      "response.output_item.done": { item },
      "response.completed": { response: { id: "r" } },
    };
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const [type, data] of Object.entries(events)) {
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, seen, close };
}
