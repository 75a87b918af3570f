/** Made-up credentials, and the files in which each agent keeps them. */
export const STORED = 'sk-made-up-stored-key';
export const OWN = 'sk-made-up-variable-key';

const json = JSON.stringify;

export const codexKey = { '.codex/auth.json': json({ auth_mode: 'apikey', OPENAI_API_KEY: STORED }) };
export const codexPlan = { '.codex/auth.json': json({ auth_mode: 'chatgpt', tokens: { access_token: STORED } }) };
export const codexConfig = (text) => ({ '.codex/config.toml': text });
export const codexProvider = (url, fields = '') =>
  codexConfig(`model_provider = "own"\n[model_providers.own]\nname = "own"\nbase_url = "${url}"\n${fields}\n`);

export const claudePlan = {
  '.claude/.credentials.json': json({
    claudeAiOauth: { accessToken: STORED, expiresAt: 4e12, scopes: ['user:inference'] },
  }),
};
export const claudeSettings = (settings) => ({ '.claude/settings.json': json(settings) });

export const geminiPlan = { '.gemini/oauth_creds.json': json({ refresh_token: STORED }) };
export const geminiEnv = (text) => ({ '.gemini/.env': text });
export const geminiChose = (selectedType) => ({
  '.gemini/settings.json': `// Mine.\n${json({ security: { auth: { selectedType } } })}`,
});

export const opencodeLogins = (logins) => ({ '.local/share/opencode/auth.json': json(logins) });
export const opencodeKey = opencodeLogins({ deepseek: { type: 'api', key: STORED } });
export const opencodeConfig = (config) => ({ '.config/opencode/opencode.json': json(config) });

/** As an editor on Windows saves them. */
export const withBomAndCrlf = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]));
