export const clientPackages = ["@anthropic-ai/claude-code@2.1.358", "opencode-ai@1.19.5", "@openai/codex@0.177.3"];

/** The variables that lead Claude Code to a mock model. */
export function anthropicEnv(url) {
  return { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "dummy", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" };
}

export function opencodeEnv(url) {
  const options = { baseURL: `${url}/v1`, apiKey: "dummy" };
  const provider = { anthropic: { options, models: { mock: { name: "mock" } } } };
  const config = JSON.stringify({ model: "anthropic/mock", provider });
  return { OPENCODE_CONFIG_CONTENT: config, OPENCODE_DISABLE_MODELS_FETCH: "1" };
}
