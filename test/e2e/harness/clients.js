// How to start each real client against a model at `url`, with nobody at the keyboard.
import { anthropic } from './anthropic.js';
import { gemini } from './gemini.js';
import { responses } from './responses.js';

const copilot = (wire, model) => ({
  executable: 'copilot',
  wire,
  idPrefix: 'call',
  skipPrompts: ['--allow-all'],
  args: ({ prompt, args }) => ['-p', prompt, ...args],
  env: ({ url }) => ({
    ...model,
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
  }),
});

const MODEL = 'claude-sonnet-4-5';
const anthropicAt = (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'dummy' });

const opencode = (model) => ({
  executable: 'opencode',
  wire: anthropic,
  idPrefix: 'toolu',
  skipPrompts: ['--auto'],
  args: ({ prompt, args }) => ['run', '--model', `anthropic/${model}`, ...args, prompt],
  env: ({ url }) => ({
    ...anthropicAt(`${url}/v1`),
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { anthropic: { models: { [model]: {} } } } }),
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
  }),
});

/** Cline gives the model what a hook said of a call in a text after the results. This joins the two. */
const withHookContext = {
  ...anthropic,
  read(body) {
    const request = anthropic.read(body);
    const said = request.texts.flatMap((text) => text.match(/<hook_context .*?<\/hook_context>/gs) ?? []);
    const joined = ({ id, output }) =>
      [output, ...said.filter((text) => text.includes(`"${id.replace('_', '__')}"`))].join('\n');
    return { ...request, results: request.results.map((result) => ({ ...result, output: joined(result) })) };
  },
};

/** What Gemini CLI needs in ~/.gemini/settings.json to start without a dialog or a call home. */
export const GEMINI_SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

export const CLIENTS = {
  claude: {
    executable: 'claude',
    wire: anthropic,
    idPrefix: 'toolu',
    skipPrompts: ['--dangerously-skip-permissions'],
    args: ({ prompt, args }) => ['-p', prompt, ...args],
    env: ({ url, env }) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy',
      CLAUDE_CODE_TMPDIR: env.TMPDIR,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
      // As root, it skips prompts only when told that it is in a throw-away environment.
      ...(process.getuid() === 0 && { IS_SANDBOX: '1' }),
    }),
  },
  codex: {
    executable: 'codex',
    wire: responses,
    idPrefix: 'call',
    skipPrompts: ['--dangerously-bypass-approvals-and-sandbox'],
    args: ({ prompt, args, url }) => [
      'exec',
      '--skip-git-repo-check',
      ...[
        'model_provider="mock"',
        `model_providers.mock={name="mock",base_url="${url}/v1",wire_api="responses",env_key="MOCK_API_KEY"}`,
        'analytics.enabled=false',
        'check_for_update_on_startup=false',
        'features.plugins=false',
      ].flatMap((setting) => ['-c', setting]),
      ...args,
      prompt,
    ],
    env: () => ({ MOCK_API_KEY: 'dummy' }),
  },
  gemini: {
    executable: 'gemini',
    wire: gemini,
    idPrefix: 'call',
    skipPrompts: ['--yolo'],
    args: ({ prompt, args }) => ['-p', prompt, '-m', 'gemini-2.5-pro', ...args],
    env: ({ url }) => ({
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: 'dummy',
      GEMINI_TELEMETRY_ENABLED: 'false',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
    }),
  },
  copilot: copilot(anthropic, { COPILOT_PROVIDER_TYPE: 'anthropic', COPILOT_MODEL: 'claude-sonnet-4.5' }),
  // Copilot gives each model family other tools.
  'copilot-gpt': copilot(responses, {
    COPILOT_PROVIDER_TYPE: 'openai',
    COPILOT_PROVIDER_WIRE_API: 'responses',
    COPILOT_MODEL: 'gpt-5.2-codex',
  }),
  opencode: opencode(MODEL),
  // GPT models patch files in place of editing them.
  'opencode-gpt': opencode('gpt-5'),
  pi: {
    executable: 'pi',
    wire: anthropic,
    idPrefix: 'toolu',
    skipPrompts: [],
    args: ({ prompt, args }) => ['--offline', '--provider', 'anthropic', '--model', MODEL, ...args, '-p', prompt],
    env: ({ url }) => anthropicAt(url),
    files: ({ url }) => ({ '.pi/agent/models.json': { providers: { anthropic: { baseUrl: url } } } }),
  },
  qwen: {
    executable: 'qwen',
    wire: anthropic,
    idPrefix: 'toolu',
    skipPrompts: ['--yolo'],
    args: ({ prompt, args }) => ['--auth-type', 'anthropic', '--model', MODEL, '-p', prompt, ...args],
    env: ({ url }) => ({ ...anthropicAt(url), QWEN_CODE_LEGACY_MCP_BLOCKING: '1' }),
  },
  cline: {
    executable: 'cline',
    wire: withHookContext,
    idPrefix: 'toolu',
    // It approves every call by default. In this mode it has all of its tools, and a plain reply ends the run.
    skipPrompts: ['--act'],
    args: ({ prompt, args }) => [...args, prompt],
    // Its background hub would outlive the test.
    env: ({ url }) => ({ ...anthropicAt(url), CLINE_SESSION_BACKEND_MODE: 'local' }),
    files({ url }) {
      const settings = { provider: 'anthropic', apiKey: 'dummy', model: MODEL, baseUrl: `${url}/v1` };
      const providers = { anthropic: { settings, updatedAt: new Date(0), tokenSource: 'manual' } };
      return { '.cline/data/settings/providers.json': { version: 1, lastUsedProvider: 'anthropic', providers } };
    },
  },
};
