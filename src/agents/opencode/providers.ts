export interface Provider {
  /** Where OpenCode looks for its key. */
  variables: readonly string[];
  /** Names another server for it. */
  serverVariable?: string;
  /** What it must reach: the API, and any server that refreshes a login. */
  endpoints: readonly string[];
}

/** Our name for an OpenAI-compatible chat-completions server. */
export const LOCAL = 'local';

/** By OpenCode's id. Without `--model`, the first that has a login is used. */
export const PROVIDERS: ReadonlyMap<string, Provider> = new Map<string, Provider>([
  [
    'anthropic',
    {
      variables: ['ANTHROPIC_API_KEY'],
      serverVariable: 'ANTHROPIC_BASE_URL',
      endpoints: ['https://api.anthropic.com'],
    },
  ],
  [
    'openai',
    {
      variables: ['OPENAI_API_KEY'],
      serverVariable: 'OPENAI_BASE_URL',
      endpoints: ['https://api.openai.com', 'https://auth.openai.com', 'https://chatgpt.com'],
    },
  ],
  [
    'google',
    {
      variables: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY', 'GOOGLE_API_KEY'],
      endpoints: ['https://generativelanguage.googleapis.com'],
    },
  ],
  ['opencode', { variables: ['OPENCODE_API_KEY'], endpoints: ['https://opencode.ai'] }],
  ['opencode-go', { variables: ['OPENCODE_API_KEY'], endpoints: ['https://opencode.ai'] }],
  ['openrouter', { variables: ['OPENROUTER_API_KEY'], endpoints: ['https://openrouter.ai'] }],
  ['deepseek', { variables: ['DEEPSEEK_API_KEY'], endpoints: ['https://api.deepseek.com'] }],
  ['groq', { variables: ['GROQ_API_KEY'], endpoints: ['https://api.groq.com'] }],
  ['mistral', { variables: ['MISTRAL_API_KEY'], endpoints: ['https://api.mistral.ai'] }],
  ['xai', { variables: ['XAI_API_KEY'], endpoints: ['https://api.x.ai'] }],
  // GITHUB_TOKEN is nearly always set for something else, so only a stored login counts.
  ['github-copilot', { variables: [], endpoints: ['https://api.githubcopilot.com'] }],
]);
