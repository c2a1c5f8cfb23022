import { serveEvents } from "./mock-server.js";

const searchId = "toolu_search";

/**
 * A model behind Anthropic's Messages API that orders the given tool calls, one a turn. A step is
 * `{ tool, input, before }`, where `tool` is the end of the tool's name and `before` runs ahead of the order.
 */
export async function mockModel(steps) {
  const seen = { tools: [], results: [], lastRequest: "" };

  async function nextBlock({ tools = [], messages, system }) {
    // Side requests, such as for a title, offer no tools.
    if (tools.length === 0) return { type: "text", text: "done" };
    const blocks = messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
    const results = blocks.filter(({ type, tool_use_id: id }) => type === "tool_result" && id !== searchId);
    seen.tools = tools.map(({ name }) => name);
    seen.results = results.map(({ content }) => (Array.isArray(content) ? content[0].text : content));
    seen.lastRequest = JSON.stringify(messages);
    seen.system = JSON.stringify([system, tools]);
    const step = steps[results.length];
    const name = step && seen.tools.find((each) => each.endsWith(step.tool));
    // Claude Code shows only the names of MCP tools, until the model asks for them.
    const deferred = new Set(seen.lastRequest.match(/mcp__\w+/g));
    if (step && !name && seen.tools.includes("ToolSearch") && !seen.lastRequest.includes(searchId)) {
      const input = { query: `select:${[...deferred].join(",")}`, max_results: deferred.size };
      return { type: "tool_use", id: searchId, name: "ToolSearch", input };
    }
    if (!name) return { type: "text", text: "done" };
    await step.before?.();
    return { type: "tool_use", id: `toolu_${results.length}`, name, input: step.input };
  }

  const server = await serveEvents(/^\/v1\/messages(\?|$)/, async (body) => {
    const block = await nextBlock(body);
    const isCall = block.type === "tool_use";
    const usage = { input_tokens: 1, output_tokens: 1 };
    const stop = { stop_reason: isCall ? "tool_use" : "end_turn", stop_sequence: null };
    const message = { id: `msg_${Date.now()}`, type: "message", role: "assistant", model: body.model, usage };
    const delta = isCall
      ? { type: "input_json_delta", partial_json: JSON.stringify(block.input) }
      : { type: "text_delta", text: block.text };
    return {
      message_start: { message: { ...message, content: [], stop_reason: null } },
      content_block_start: { index: 0, content_block: { ...block, ...(isCall ? { input: {} } : { text: "" }) } },
      content_block_delta: { index: 0, delta },
      content_block_stop: { index: 0 },
      message_delta: { delta: stop, usage },
      message_stop: {},
    };
  });
  return { ...server, seen };
}
