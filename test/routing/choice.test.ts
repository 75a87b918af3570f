import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as claude from '../../src/agents/claude/login.ts';
import * as codex from '../../src/agents/codex/login.ts';
import * as gemini from '../../src/agents/gemini/login.ts';
import { chooseEndpoint } from '../../src/agents/opencode/endpoint.ts';
import * as opencode from '../../src/agents/opencode/login.ts';
import { parseJsonc } from '../../src/agents/user-files.ts';
import { freshUser } from '../conformance/suite.ts';
import * as user from './users.ts';

const { OWN, STORED } = user;

/** Nothing is sent in this file. */
const GATEWAY = 'https://gateway.example/team';
const OTHER = 'https://gateway.example/other-team';
const VENDOR = undefined;

/** For each agent: the server and the secrets that it would get, or why there is none. */
const choose = (find, listSecrets) => (options) => {
  const endpoint = find(options);
  return endpoint.problem ?? [endpoint.baseUrl, ...listSecrets(endpoint)];
};
const CHOOSE = {
  codex: choose(codex.chooseEndpoint, codex.listSecrets),
  claude: choose(claude.chooseEndpoint, claude.listSecrets),
  gemini: choose(gemini.chooseEndpoint, ({ key, loginFile }) => [key ?? gemini.readTokens(loginFile)[0]]),
  opencode: choose(chooseEndpoint, opencode.listSecrets),
};

const codexGateway = user.codexConfig(`openai_base_url = "${GATEWAY}"\n`);
const claudeGateway = user.claudeSettings({ env: { ANTHROPIC_BASE_URL: GATEWAY, ANTHROPIC_AUTH_TOKEN: STORED } });
const geminiGateway = user.geminiEnv(
  `GEMINI_API_KEY=${STORED}\noops\nexport GOOGLE_GEMINI_BASE_URL="${GATEWAY}" # Mine.\n`,
);
const deepseek = (entry) => ({ ...user.opencodeKey, ...user.opencodeConfig({ provider: { deepseek: entry } }) });
const opencodeGateway = deepseek({ options: { baseURL: GATEWAY } });
const company = { provider: { company: { options: { baseURL: GATEWAY, apiKey: '{env:OPENAI_API_KEY}' } } } };

/** A name, the user's files, their variables, the options, and the choice or a pattern of the refusal. */
const CASES = {
  codex: [
    ['openai_base_url', { ...user.codexKey, ...codexGateway }, {}, {}, [GATEWAY, STORED]],
    ['OPENAI_BASE_URL, which it ignores', user.codexKey, { OPENAI_BASE_URL: GATEWAY }, {}, [VENDOR, STORED]],
    ['a key for OPENAI_BASE_URL', {}, { OPENAI_BASE_URL: GATEWAY, OPENAI_API_KEY: OWN }, {}, /ignores.*--base-url/],
    ["OpenAI's key beside a gateway", codexGateway, { OPENAI_API_KEY: OWN }, {}, [GATEWAY]],
    ["OpenAI's key alone", {}, { OPENAI_API_KEY: OWN }, {}, [VENDOR, OWN]],
    ['env_key', user.codexProvider(GATEWAY, 'env_key = "OPENAI_API_KEY"'), { OPENAI_API_KEY: OWN }, {}, [GATEWAY, OWN]],
    [
      'env_key in its .env',
      { ...user.codexProvider(GATEWAY, 'env_key = "K"'), '.codex/.env': `K=${STORED}\n` },
      { K: OWN },
      {},
      [GATEWAY, STORED],
    ],
    [
      'an env_key that is not set',
      { ...user.codexKey, ...user.codexProvider(GATEWAY, 'env_key = "K"') },
      {},
      {},
      /K, which is not set/,
    ],
    [
      'a bearer token',
      user.codexProvider(GATEWAY, `experimental_bearer_token = "${STORED}"`),
      {},
      {},
      [GATEWAY, STORED],
    ],
    [
      'a provider with no key',
      { ...user.codexKey, ...user.codexProvider(GATEWAY) },
      { CODEX_API_KEY: OWN },
      {},
      [GATEWAY],
    ],
    [
      'requires_openai_auth',
      { ...user.codexKey, ...user.codexProvider(GATEWAY, 'requires_openai_auth = true') },
      {},
      {},
      [GATEWAY, STORED],
    ],
    [
      'a profile',
      { ...user.codexKey, ...user.codexConfig(`profile = "p"\n[profiles.p]\nopenai_base_url = "${GATEWAY}"`) },
      {},
      {},
      [GATEWAY, STORED],
    ],
    ['a missing profile', { ...user.codexKey, ...user.codexConfig('profile = "p"') }, {}, {}, /profile/],
    [
      'a built-in provider',
      { ...user.codexKey, ...user.codexConfig('model_provider = "ollama"') },
      {},
      {},
      /ollama.*--base-url/,
    ],
    [
      'a login command',
      user.codexProvider(GATEWAY, 'auth = { command = "x" }'),
      { CODEX_API_KEY: OWN },
      {},
      /uses auth/,
    ],
    [
      'chatgpt_base_url',
      { ...user.codexPlan, ...user.codexConfig(`chatgpt_base_url = "${GATEWAY}"`) },
      {},
      {},
      /chatgpt_base_url/,
    ],
    [
      'a broken config',
      { ...user.codexKey, ...user.codexConfig(`token = ${STORED}`) },
      {},
      {},
      /config\.toml can't be parsed/,
    ],
    ['an unreadable config', { ...user.codexKey, '.codex/config.toml/x': '' }, {}, {}, /config\.toml can't be read/],
    [
      'an address with no scheme',
      { ...user.codexKey, ...user.codexConfig('openai_base_url = "host:1"') },
      {},
      {},
      /not an http/,
    ],
    ['--base-url and a subscription', user.codexPlan, {}, { baseUrl: OTHER }, [OTHER]],
    ["--base-url and a gateway's key", { ...user.codexKey, ...codexGateway }, {}, { baseUrl: OTHER }, [OTHER]],
    [
      '--base-url naming that gateway',
      { ...user.codexKey, ...codexGateway },
      {},
      { baseUrl: `${GATEWAY}/` },
      [GATEWAY, STORED],
    ],
    ['--base-url and a broken config', user.codexConfig('['), { CODEX_API_KEY: OWN }, { baseUrl: OTHER }, [OTHER, OWN]],
  ],
  claude: [
    ['a gateway in the settings', claudeGateway, { ANTHROPIC_BASE_URL: OTHER }, {}, [GATEWAY, STORED]],
    [
      'a gateway in .claude.json',
      { '.claude.json': `{"env": {"ANTHROPIC_BASE_URL": "${GATEWAY}"}}` },
      { ANTHROPIC_API_KEY: OWN },
      {},
      [GATEWAY, OWN],
    ],
    [
      'a gateway that the settings blank',
      { ...user.claudePlan, ...user.claudeSettings({ env: { ANTHROPIC_BASE_URL: '' } }) },
      { ANTHROPIC_BASE_URL: OTHER },
      {},
      [VENDOR, STORED],
    ],
    ['Bedrock', user.claudePlan, { CLAUDE_CODE_USE_BEDROCK: '1' }, {}, /BEDROCK is set in the environment/],
    [
      'Vertex',
      user.claudeSettings({ env: { CLAUDE_CODE_USE_VERTEX: 1 } }),
      { ANTHROPIC_API_KEY: OWN },
      {},
      /VERTEX.*settings\.json/,
    ],
    ['Foundry', {}, { CLAUDE_CODE_USE_FOUNDRY: 'true', ANTHROPIC_API_KEY: OWN }, {}, /FOUNDRY/],
    ['Bedrock switched off', user.claudePlan, { CLAUDE_CODE_USE_BEDROCK: '0' }, {}, [VENDOR, STORED]],
    [
      'apiKeyHelper',
      { ...user.claudePlan, ...user.claudeSettings({ apiKeyHelper: 'x' }) },
      { ANTHROPIC_BASE_URL: GATEWAY },
      {},
      /apiKeyHelper.*ANTHROPIC_API_KEY/,
    ],
    [
      'apiKeyHelper and a key',
      user.claudeSettings({ apiKeyHelper: 'x' }),
      { ANTHROPIC_API_KEY: OWN },
      {},
      [VENDOR, OWN],
    ],
    [
      'broken settings',
      { '.claude/settings.json': `{"env": ${STORED}` },
      { ANTHROPIC_API_KEY: OWN },
      {},
      /settings\.json can't be parsed/,
    ],
    [
      '--base-url and a subscription',
      user.claudePlan,
      { CLAUDE_CODE_OAUTH_TOKEN: OWN },
      { baseUrl: OTHER },
      [OTHER, 'none'],
    ],
    ["--base-url and a gateway's key", claudeGateway, {}, { baseUrl: OTHER }, [OTHER, 'none']],
    ['--base-url naming that gateway', claudeGateway, {}, { baseUrl: GATEWAY }, [GATEWAY, STORED]],
    [
      '--base-url and a key',
      claudeGateway,
      { ANTHROPIC_API_KEY: OWN, CLAUDE_CODE_USE_BEDROCK: '1' },
      { baseUrl: OTHER },
      [OTHER, OWN],
    ],
  ],
  gemini: [
    ['a gateway in the environment', {}, { GEMINI_API_KEY: OWN, GOOGLE_GEMINI_BASE_URL: GATEWAY }, {}, [GATEWAY, OWN]],
    ['a gateway in its .env', geminiGateway, {}, {}, [GATEWAY, STORED]],
    [
      "a gateway in the home's .env",
      { '.env': `GOOGLE_GEMINI_BASE_URL: ${GATEWAY}\n` },
      { GEMINI_API_KEY: OWN },
      {},
      [GATEWAY, OWN],
    ],
    ['a gateway and a Google login', user.geminiPlan, { GOOGLE_GEMINI_BASE_URL: GATEWAY }, {}, [GATEWAY, 'none']],
    [
      'a chosen Google login',
      { ...user.geminiPlan, ...user.geminiChose('oauth-personal') },
      { GOOGLE_GEMINI_BASE_URL: GATEWAY },
      {},
      [VENDOR, STORED],
    ],
    ['CODE_ASSIST_ENDPOINT', user.geminiPlan, { CODE_ASSIST_ENDPOINT: GATEWAY }, {}, /CODE_ASSIST_ENDPOINT/],
    ['Vertex in the settings', user.geminiChose('vertex-ai'), { GEMINI_API_KEY: OWN }, {}, /vertex-ai/],
    [
      'Vertex in its .env',
      user.geminiEnv('GOOGLE_GENAI_USE_VERTEXAI=true\n'),
      { GEMINI_API_KEY: OWN },
      {},
      /vertex-ai/,
    ],
    ['broken settings', { '.gemini/settings.json': '{"security"' }, { GEMINI_API_KEY: OWN }, {}, /can't be parsed/],
    ["--base-url and a gateway's key", geminiGateway, {}, { baseUrl: OTHER }, [OTHER, 'none']],
    ['--base-url and a key', geminiGateway, { GEMINI_API_KEY: OWN }, { baseUrl: OTHER }, [OTHER, OWN]],
  ],
  opencode: [
    ['a baseURL', opencodeGateway, {}, {}, [GATEWAY, STORED]],
    [
      'a baseURL in a later file, with comments',
      {
        ...opencodeGateway,
        '.config/opencode/opencode.jsonc': `{\n// Mine.\n"provider": {"deepseek": {"options": {"baseURL": "${OTHER}",},},},}`,
      },
      {},
      {},
      [OTHER, STORED],
    ],
    [
      'a baseURL in a variable',
      user.opencodeKey,
      { OPENCODE_CONFIG_CONTENT: opencodeGateway['.config/opencode/opencode.json'] },
      {},
      [GATEWAY, STORED],
    ],
    [
      'a key in a file',
      { ...deepseek({ options: { baseURL: GATEWAY, apiKey: '{file:~/key}' } }), key: `${OWN}\n` },
      {},
      {},
      [GATEWAY, OWN],
    ],
    ['ANTHROPIC_BASE_URL', {}, { ANTHROPIC_BASE_URL: GATEWAY, ANTHROPIC_API_KEY: OWN }, {}, [GATEWAY, OWN]],
    ['OPENAI_BASE_URL', {}, { OPENAI_BASE_URL: GATEWAY, OPENAI_API_KEY: OWN }, {}, [GATEWAY, OWN]],
    [
      "a custom provider with a vendor's variable",
      user.opencodeConfig(company),
      { OPENAI_API_KEY: OWN },
      {},
      [GATEWAY, OWN],
    ],
    [
      'a default model behind a gateway',
      user.opencodeConfig({ ...company, model: 'company/m' }),
      { OPENAI_API_KEY: OWN },
      {},
      [GATEWAY, OWN],
    ],
    [
      'a provider that is switched off',
      user.opencodeConfig({ disabled_providers: ['openai'] }),
      { OPENAI_API_KEY: OWN },
      { model: 'openai/m' },
      /switched off/,
    ],
    ['a server in "api"', deepseek({ api: GATEWAY }), {}, {}, /options\.baseURL/],
    [
      'settings from a server',
      user.opencodeLogins({ [GATEWAY]: { type: 'wellknown' } }),
      { OPENAI_API_KEY: OWN },
      {},
      /brings settings/,
    ],
    [
      'broken settings',
      { ...user.opencodeKey, '.opencode/opencode.json': '{"provider": {' },
      {},
      {},
      /can't be parsed/,
    ],
    ['--base-url and a stored key', user.opencodeKey, {}, { model: 'deepseek/m', baseUrl: OTHER }, /DEEPSEEK_API_KEY/],
    [
      '--base-url and a key',
      user.opencodeKey,
      { DEEPSEEK_API_KEY: OWN },
      { model: 'deepseek/m', baseUrl: OTHER },
      [OTHER, OWN],
    ],
    [
      '--base-url naming its gateway',
      opencodeGateway,
      {},
      { model: 'deepseek/m', baseUrl: GATEWAY },
      [GATEWAY, STORED],
    ],
  ],
};

const isLogin = ([path]) => /auth|cred/.test(path);

describe.each(Object.keys(CASES))('%s', (agent) => {
  test.each(CASES[agent])('with %s', async (_, files, env, options, expected) => {
    // The agents write their logins themselves.
    const logins = Object.fromEntries(Object.entries(files).filter(isLogin));
    for (const saved of [files, { ...user.withBomAndCrlf(files), ...logins }]) {
      freshUser(env, saved);
      const choice = await CHOOSE[agent](options);
      expect(choice).toEqual(expected instanceof RegExp ? expect.stringMatching(expected) : expected);
      if (expected instanceof RegExp) expect(choice).not.toContain('made-up');
    }
  });
});

test('JSON reads the same with comments and trailing commas', () => {
  const same = fc.property(fc.jsonValue(), (value) => {
    const text = JSON.stringify([value], null, 1);
    const commented = text.replace(/(?<![[{])\n(?= *[\]}])/g, ',\n').replaceAll('\n', ' /* " */ // ]\n');
    expect(parseJsonc(commented)).toEqual(JSON.parse(text));
  });
  fc.assert(same, { seed: 1, numRuns: 200 });
});
