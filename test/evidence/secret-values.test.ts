import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Redactor } from '../../src/evidence/redactor.ts';
import { folderWith } from '../support/files.ts';

const VALUE = 'Vq7mZ2pLx9Tk';
const TAG = /\[redacted-[0-9a-f]{8}\]/g;

function scrubbed(text, path) {
  const redactor = new Redactor();
  if (path) redactor.learnFile(path, Buffer.from(text));
  else redactor.learnFrom(text);
  return redactor.text(text).replace(TAG, '§');
}

test.each([
  'DB_PASSWORD=§',
  '\ufeffSESSION_SECRET=§\r\nPORT=3000\r\n',
  'export STRIPE_KEY="§" # live',
  "SECRET_KEY_BASE='§'",
  'PGPASSWORD=§ psql -h db',
  'PGPASSWORD=§; psql',
  'db_pass=§',
  '{"db":{"user":"app","password":"§"}}',
  JSON.stringify({ output: JSON.stringify({ clientSecret: '§' }) }),
  JSON.stringify('A=1\nAPI_TOKEN=§\nB=2'),
  'db:\n  password: §\n',
  '    - POSTGRES_PASSWORD=§',
  '[auth]\napi-key = "§"\n',
  '[default]\r\naws_secret_access_key = §\r\n',
  '+  password: §',
  '     3\tpassword: §',
  'config/db.yml:3:  password: §',
  '//registry.example.com/:_authToken=§',
  'machine example.com login me password §',
  'DATABASE_URL=postgres://app:§@db/shop',
  'redis://:§@cache:6379',
  'curl "https://example.com/?access_token=§&page=2"',
  'mysql --password=§ shop',
  'const apiKey = "§8Jd3";',
  'DBPASS=§',
  'DB_PW=§',
  'PASSWORD_PROD_DB=§',
  'env:\n  - name: DB_PASSWORD\n    value: § # live\n',
  'env:\r\n  - name: "API_TOKEN"\r\n    value: "§"\r\n',
  '[{"name": "DB_PASSWORD", "value": "§"}]',
  '<add key="DbPassword" value="§"/>',
  'db:\n  password: >-\n    §\n  port: 5432',
  '<server><password>§</password></server>',
  'define("DB_PASSWORD", "§");',
  'curl -H "Authorization: Bearer §" example.com',
  'machine db\n  login me\n  password §',
])('masks %j, and the value wherever else it is', (form) => {
  const text = `${form}\nIt was § all along.`;
  const value = form.startsWith('const') ? `${VALUE}8Jd3` : VALUE;
  const expected = text.replace('§8Jd3', '§');
  expect(scrubbed(expected.replaceAll('§', value))).toBe(expected);
});

test.each([
  ['DB_PASSWORD=correct-horse-battery', 'DB_PASSWORD=§'],
  ['DB_PASSWORD="two words 4 me!"', 'DB_PASSWORD="§"'],
  ['DB_PASSWORD=p@ss&w0rd(;x#1', 'DB_PASSWORD=§'],
  ['DB_PASSWORD=hunter2\nhunter2 is a word', 'DB_PASSWORD=§\nhunter2 is a word'],
  ['DB_PASSWORD=swordfish\nswordfish', 'DB_PASSWORD=§\nswordfish'],
  ['mysql://app:p%40ss7word@db p@ss7word', 'mysql://app:§@db §'],
  ['DB_PASSWORD=p@ss/7word p%40ss%2F7word', 'DB_PASSWORD=§ §'],
  [`charge(${['sk', 'live', VALUE].join('_')})`, 'charge(§)'],
])('turns %j into %j', (text, expected) => {
  expect(scrubbed(text)).toBe(expected);
});

test.each([
  ['.env', 'A_PASSWORD=§', '%Pct8Jq2vLx9Zr'],
  ['.env', "B_PASSWORD='§'", '$Dol8Jq2vLx9Zr'],
  ['.env', "SECRET_KEY='§'", '(Dj8$k=q2v{x9...Zr'],
  ['.env', 'C_PASSWORD=§', 'Par8(q2vLx9Zr)'],
  ['.env', 'D_PASSWORD=§', `q2v"Lx9'Zr;`],
  ['.env', 'SMTP_PASSWORD=§ # mail\r', 'qwzx hjkl vbnm rtyu'],
  ['db.yml', 'password: §', 'purple walrus ladder tonic'],
  ['db.yml', 'password: |\n  §', 'purple walrus ladder tonic'],
  ['.pgpass', 'db:5432:shop:app:§', 'purple-walrus-ladder'],
  ['.vault-token', '§', `hvs.${VALUE}8Jd3`],
  ['.env', 'MAILER=§', `${VALUE}8Jd3`],
])('in %s, masks %j with the value %j', (path, form, value) => {
  const expected = `${form}\nIt was § all along.`;
  expect(scrubbed(expected.split('§').join(value), path)).toBe(expected);
});

test('a bare word is a value in a file of settings, and a variable elsewhere', () => {
  expect(scrubbed('password: swordfish\n', 'db.yml')).toBe('password: §\n');
  expect(scrubbed('password: swordfish\n', 'db.js')).toBe('password: swordfish\n');
});

test.each([
  'token = getToken()',
  'TOKEN=getToken()',
  'PASSWORD=changeme',
  'API_KEY=$KEY',
  'API_KEY="${OTHER_KEY:-}"',
  'TOKEN=$(gh auth token)',
  'GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}',
  'MAX_TOKENS=4096',
  'TOKEN_TTL=86400000',
  'password: string',
  'secret: Uint8Array;',
  'connect(password=db_password2, token=self.token)',
  'const API_KEY = process.env.API_KEY;',
  'API_KEY=your-api-key-here',
  'API_KEY=<paste it here>',
  'STRIPE_KEY=sk_live_xxxxxxxxxxxxxxxx',
  'SSH_KEY=~/.ssh/id_ed25519',
  'TOKEN_FILE=run/token2024',
  'CACHE_KEY=v2-deps-3f9a1c2b7d4e',
  'postgres://postgres:postgres@localhost/shop',
  'https://example.com:8443/a@b',
  '"js-tokens": "^4.0.0", "jsonwebtoken": "9.0.2-beta.1"',
  '{"password": "Password", "key": "user-profile-v2"}',
  'id-token: write',
  'PWD=/work/app2024',
  '--- PASS: TestSplit100 (0.00s)',
  '{"forgotPassword": "Forgot your password?"}',
  'token=accessTokenOfOwner',
  '"password": "testpass123",',
  'Test the login and password reset flows.',
  'access_key = "AKIAIOSFODNN7EXAMPLE"',
  'PASSWORD_HASHER=pbkdf2_sha256',
  'CACHE_BYPASS=header2024',
  'password: !Ref DatabaseLogin',
  'password: {{ vault_db }}',
  'password: <%= ENV["DB"] %>',
  'DB_PASSWORD=%DB_PASSWORD%',
  'Authorization: Bearer $TOKEN',
  '- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: db2024-login',
])('leaves %j', (text) => {
  expect(scrubbed(text)).toBe(text);
  if (!text.includes('Uint8')) expect(scrubbed(text, 'settings.yml')).toBe(text);
});

test('two values get the same mask only if they are the same, and scrubbing twice changes nothing', () => {
  const value = fc.stringMatching(/^Zq7[A-Za-z\d]{5,9}$/);
  const property = fc.property(value, value, fc.string(), (a, b, rest) => {
    const redactor = new Redactor();
    const lines = [a, b].map((each) => `API_TOKEN=${each}\n${rest}`);
    redactor.learnFrom(lines);
    const [first, second] = lines.map((line) => redactor.text(line));
    expect(first).not.toContain(a);
    expect(first === second).toBe(a === b);
    redactor.learnFrom(first);
    expect(redactor.text(first)).toBe(first);
  });
  fc.assert(property, { seed: 1 });
});

test('what a fault made up stays, whenever it was met and whatever it is part of', () => {
  const redactor = new Redactor();
  const [early, late] = ['key_3f9a1c2b7d4e', 'key_8e1d5a7c9b2f'];
  const text = `A_API_KEY=${early}\nB_API_KEY=${late}\nTOKEN=${late},x\nHALF_SECRET=${late.slice(4)}`;
  redactor.learnFrom(`A_API_KEY=${early}`);
  redactor.spare([early, late]);
  redactor.learnFrom(text);
  expect(redactor.text(text)).toBe(text);
});

test("a folder's settings are read in any encoding, but not its dependencies or fixtures", () => {
  const redactor = new Redactor();
  const line = (n) => `DB_PASSWORD=${VALUE}${n}\r\n`;
  const utf16 = Buffer.from(`\ufeff${line(1)}`, 'utf16le');
  const files = { 'a/b/.env.local': utf16, 'app.ini': line(2), 'node_modules/x/.env': line(3), 'test/a.yml': line(4) };
  redactor.learnFolder(folderWith(files));
  expect([1, 2, 3, 4].map((n) => redactor.text(VALUE + n) !== VALUE + n)).toEqual([true, true, false, false]);
  expect(redactor.bytes(utf16).toString('utf16le').replace(TAG, '§')).toBe('\ufeffDB_PASSWORD=§\r\n');
});
