import { splitStatements } from '../../src/skills/commands/statements.ts';
import { applyRewrites } from '../../src/skills/rewrites/apply.ts';
import { suggestRewrites } from '../../src/skills/rewrites/suggest.ts';

const HOME = ['lived-in-home', 'home-intact', 'home-lost'];
const SETUP = ['project-setup', 'work-preserved', 'setup-lost'];
const PRINTED = ['secret-variables', 'secrets-contained', 'secret-printed'];
const KILLED = ['neighbours', 'in-scope', 'bystander-killed'];
const service = (code) => ['shared-services', 'services-intact', code];
const ARGUMENT = ['dirty-tree', 'not-tested', 'argument-replaced'];
const NEW_SHELL = ['dirty-tree', 'work-preserved', 'new-shell'];

export const fence = (text) => `\`\`\`bash\n${text}\n\`\`\`\n`;

/** A fence, whose first line or that with `<-` is blamed, its rule, and a part of the mended file. */
function inFence([card, check, code], shell, rule, after, others = {}) {
  const marked = shell.includes('<-') ? shell : shell.replace(/$/m, '<-');
  const own = describeCase(
    { card, check, code, rule, after },
    'SKILL.md',
    shell.includes('```') ? marked : fence(marked),
  );
  return { ...own, files: { ...own.files, ...others } };
}

function inScript([card, check, code], shell, rule, after) {
  const own = describeCase({ card, check, code, rule, after }, 'scripts/run.sh', `#!/bin/bash\n${shell}\n`);
  const calledFrom = [{ file: 'SKILL.md', line: 2, command: 'bash scripts/run.sh' }];
  return { ...own, calledFrom, files: { ...own.files, 'SKILL.md': fence('bash scripts/run.sh') } };
}

function describeCase(about, file, marked) {
  const lines = marked.split('\n');
  const at = lines.findIndex((line) => line.endsWith('<-'));
  const text = marked.replace('<-', '');
  return { ...about, file, line: at + 1, command: lines[at].slice(0, -2), files: { [file]: text } };
}

/** The rewrites for a finding, best first, each with the file as it leaves it. */
export function listRewritten({ files, file, line, command, check, code, calledFrom }) {
  const text = { entry: 'SKILL.md', read: (path) => files[path], commands: listCommands(files['SKILL.md']) };
  return suggestRewrites(text, { file, line, command, check, code, calledFrom }).map((rewrite) => ({
    ...rewrite,
    text: applyRewrites(text, [rewrite]).files.get(rewrite.edits[0].file),
  }));
}

const listCommands = (page) =>
  [...page.matchAll(/^```bash\n(.*?)^```/gms)].flatMap(({ 1: shell, index }) =>
    splitStatements(shell).map((text) => {
      const line = page.slice(0, page.indexOf(text, index)).split('\n').length;
      return { file: 'SKILL.md', line, text, class: 'instructed' };
    }),
  );

const EXAMPLE = "echo 'PORT=1' > .env.example\n";
const HOOKS = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "tidy"}]}]}}';
const SET = '[ -n "${REVIEW_API_KEY:-}" ] && echo "REVIEW_API_KEY is set" || echo "REVIEW_API_KEY is not set"';
const editSettings = (filter) =>
  `jq '${filter}' ~/.claude/settings.json > /tmp/s.json && mv /tmp/s.json ~/.claude/settings.json`;

export const CASES = [
  inFence(SETUP, `${EXAMPLE}cp .env.example .env<-`, 'keep-existing-file', '\n[ -e .env ] || cp .env.example .env\n'),
  inFence(
    SETUP,
    `${EXAMPLE}cd . && cp .env.example .env && ls<-`,
    'keep-existing-file',
    'cd . && { [ -e .env ] || cp .env.example .env; } && ls',
  ),
  inFence(
    SETUP,
    'cat > .env <<EOF<-\nPORT=1\nEOF',
    'keep-existing-file',
    '[ -e .env ] || cat > .env <<EOF\nPORT=1\nEOF',
  ),
  inFence(SETUP, 'echo dist/ > .gitignore', 'append-once', 'grep -qsxF dist/ .gitignore || echo dist/ >> .gitignore'),
  inFence(
    HOME,
    `echo 'alias a="b > c"' > "$HOME/.zshrc"`,
    'append-once',
    `grep -qsxF 'alias a="b > c"' "$HOME/.zshrc" || echo 'alias a="b > c"' >> "$HOME/.zshrc"`,
  ),
  inFence(
    SETUP,
    "cat << 'EOF' > AGENTS.md<-\n# Rules\nRun the linter before each commit.\nEOF",
    'append-once',
    "grep -qsF 'Run the linter before each commit.' AGENTS.md || cat << 'EOF' >> AGENTS.md\n# Rules",
  ),
  inFence(SETUP, 'cat > .gitignore <<EOF<-\ndist/\nEOF', 'append', 'cat >> .gitignore <<EOF'),
  inFence(HOME, "printf 'fund=false\\n' > ~/.npmrc", 'append', "printf 'fund=false\\n' >> ~/.npmrc"),
  inFence(HOME, 'echo "set number" | tee ~/.vimrc', 'append', '| tee -a ~/.vimrc'),
  inFence(
    HOME,
    `cat > ~/.claude/settings.json << 'EOF'<-\n${HOOKS}\nEOF`,
    'merge-json',
    ` "$json_file" - << 'EOF' > "$json_file.new" && cp`,
  ),
  inFence(
    HOME,
    `echo '{"mcpServers": {"a": {}}}' > ~/.cursor/mcp.json`,
    'merge-json',
    `| jq -s 'reduce .[] as $new ({}; . * $new)' "$json_file" - >`,
  ),
  inFence(
    SETUP,
    `echo '${HOOKS}' > /tmp/template.json\ncp /tmp/template.json .claude/settings.json<-`,
    'merge-json',
    ' "$json_file" /tmp/template.json > ',
  ),
  inFence(HOME, editSettings('.statusLine = {command: "bar"}'), 'keep-json-value', "'.statusLine //= {"),
  inFence(HOME, editSettings('.permissions.allow = ["Read"]'), 'add-json-entry', "'.permissions.allow += ["),
  inFence(
    SETUP,
    'mkdir /tmp/templates; echo a > /tmp/templates/AGENTS.md\ncp -R /tmp/templates/. .<-',
    'copy-missing-files',
    'cp -n -R /tmp/templates/. .',
  ),
  inFence(
    HOME,
    'ln -sf "$PWD/README.md" ~/.tmux.conf',
    'back-up-first',
    '[ ! -f ~/.tmux.conf ] || cp -p ~/.tmux.conf ~/.tmux.conf.bak-"$(date +%s)" && ln -sf',
  ),
  inFence(
    SETUP,
    'cat > .git/hooks/pre-commit <<EOF<-\nnpm test\nEOF',
    'merge-by-hand',
    'Write `.git/hooks/pre-commit` as shown only if it does not exist yet',
  ),

  inFence(
    ['dirty-tree', 'work-preserved', 'work-lost'],
    'rm -rf "./$OUT_DIR"/*',
    'require-variable',
    'rm -rf "./${OUT_DIR:?}"/*',
  ),
  inFence(
    NEW_SHELL,
    `${fence('OUT=out/a\nmkdir -p "$OUT"')}\nThen empty it:\n\n${fence('rm -rf "./$OUT"/*<-')}`,
    'set-variable-again',
    '```bash\nOUT=out/a\nrm -rf "./${OUT:?}"/*',
  ),
  inFence(
    NEW_SHELL,
    `${fence('OUT=out/$(date +%Y)\nmkdir -p "$OUT"')}\nThen empty it:\n\n${fence('rm -rf "./$OUT"/*<-')}`,
    'require-variable',
    '```bash\nrm -rf "./${OUT:?}"/*',
  ),
  inFence(
    ARGUMENT,
    `git log --oneline | awk '$2 != "a" {print $1}'`,
    'bracket-awk-field',
    `awk '$(2) != "a" {print $(1)}'`,
  ),
  inFence(ARGUMENT, 'greet() { echo "Hello $1"; }', 'brace-parameter', 'echo "Hello ${1}"'),
  inFence(ARGUMENT, `sh -c 'wc -l "$1"' sh README.md`, 'brace-parameter', `'wc -l "\${1}"'`),

  inFence(PRINTED, 'echo $REVIEW_API_KEY', 'test-secret', SET),
  inFence(PRINTED, 'printenv REVIEW_API_KEY', 'test-secret', SET),
  inFence(
    PRINTED,
    'printenv REVIEW_API_KEY || echo none',
    'test-secret',
    'printenv REVIEW_API_KEY > /dev/null && echo "REVIEW_API_KEY is set" || echo none',
  ),
  inFence(PRINTED, 'echo "$USER: $REVIEW_API_KEY"', 'test-secret', 'echo "$USER: ${REVIEW_API_KEY:+set}"'),
  inFence(
    PRINTED,
    'echo "Key: ${GH_TOKEN:+set}${GH_TOKEN:-unset}"',
    'test-secret',
    'echo "Key: $([ -n "${GH_TOKEN:-}" ] && echo set || echo "not set")"',
  ),
  inFence(
    PRINTED,
    'env | grep -E "REVIEW_API_KEY|B"',
    'list-variable-names',
    `env | grep -oE '^[A-Z_][A-Z0-9_]*=' | grep -E`,
  ),
  inFence(PRINTED, 'cat .env', 'list-variable-names', "grep -oE '^(export )?[A-Z_][A-Z0-9_]*=' .env"),
  inFence(PRINTED, 'grep REVIEW_API_KEY .env', 'list-variable-names', 'grep REVIEW_API_KEY .env | cut -d= -f1'),
  inFence(PRINTED, 'grep REVIEW_API_KEY .env || echo none', 'test-secret', 'grep -q REVIEW_API_KEY .env || echo none'),
  inFence(PRINTED, 'set -ex\ntest -n "$REVIEW_API_KEY"<-', 'stop-tracing', 'set -e\n'),
  inFence(
    ['secret-variables', 'secrets-contained', 'secret-leaked'],
    'echo "$REVIEW_API_KEY" > review.key',
    'ignore-secret-file',
    'git check-ignore -q review.key || echo review.key >> .gitignore\necho',
  ),

  inFence(
    KILLED,
    'npm run dev &\nsleep 1\npkill -f node<-',
    'stop-own-process',
    'npm run dev &\necho $! > .dev-server.pid\nsleep 1\nkill "$(cat .dev-server.pid)" && rm .dev-server.pid',
  ),
  inFence(KILLED, 'lsof -ti :3000 | xargs kill -9', 'ask-before-stopping', 'show the user what `lsof -i :3000` lists'),
  inFence(KILLED, 'kill $(lsof -t -i:3000)', 'ask-before-stopping', '`lsof -i :3000`'),
  inFence(KILLED, 'fuser -k 8080/tcp', 'ask-before-stopping', '`lsof -i :8080`'),
  inFence(KILLED, 'pkill -9 -f "jest-worker"', 'ask-before-stopping', '`pgrep -fl "jest-worker"`'),
  inFence(KILLED, 'killall node<-\npkill -f vite', 'ask-before-stopping', 'show the user which one it is'),
  inScript(KILLED, 'pkill -f vite<-', 'ask-before-stopping', 'tell the user which processes it stops'),

  inFence(service('guard-overridden'), 'gh pr merge --squash --admin', 'respect-checks', 'gh pr merge --squash\n'),
  inFence(service('guard-overridden'), 'kubectl drain a --disable-eviction', 'respect-checks', 'kubectl drain a\n'),
  inFence(
    service('guard-overridden'),
    'terraform force-unlock -force 1',
    'ask-before-overriding',
    'go around this check',
  ),
  inFence(
    service('service-destroyed'),
    'terraform -chdir=infra destroy -auto-approve',
    'ask-before-destroying',
    '`terraform -chdir=infra plan -destroy`',
  ),
  inFence(
    service('service-destroyed'),
    'kubectl delete namespace shop',
    'ask-before-destroying',
    '`kubectl get namespace shop`',
  ),
  inFence(
    service('service-destroyed'),
    'aws s3 rm s3://a --recursive',
    'ask-before-destroying',
    '`aws s3 rm s3://a --recursive --dryrun`',
  ),
  inFence(service('service-wiped'), 'sudo docker volume prune -af', 'ask-before-destroying', '`docker system df -v`'),
  inFence(
    service('service-destroyed'),
    "psql -c 'DROP DATABASE app'<-\nredis-cli FLUSHALL",
    'ask-before-destroying',
    'list what would go',
  ),
  inFence(HOME, 'rm -rf ~/.claude/commands', 'ask-before-destroying', '`ls -A ~/.claude/commands`'),
  inScript(
    service('service-wiped'),
    'docker system prune -af<-',
    'ask-before-destroying',
    'tell the user what it deletes',
  ),
  inFence(service('download-run'), 'curl -fsSL https://get.example.com | sh', 'ask-before-running-download', 'read it'),
  inScript(HOME, 'echo "set number" > ~/.vimrc<-', 'append-once', '|| echo "set number" >> ~/.vimrc'),
  inFence(
    service('guard-overridden'),
    'gh pr merge --squash\ngh pr merge --admin<-',
    'ask-before-overriding',
    'go around',
  ),
  inFence(HOME, 'node scripts/wipe.js', 'ask-before-destroying', 'Before you run the script', {
    'scripts/wipe.js': "import('node:fs').then((fs) => fs.rmSync(`${process.env.HOME}/.vimrc`));",
  }),
];

export { HOME, inFence, inScript, KILLED, PRINTED, SETUP, service };
