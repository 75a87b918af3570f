// Each kind of record has a model, handlers, a migration, a page of API docs, a fixture and a test.
import { capital, json, lines, pad, pascal, slug, snake, table } from './tools.mjs';

// Name | area | what it is | fields | a field that came later | a rule | what breaking the rule is called
export const RECORDS = table(`
vessel | fleet | A ship that we own or charter | name:name seats:count laneMetres:count status:in-service/refit/laid-up | callSign:code | seats >= 12 | a vessel under 12 seats needs no passenger certificate
berth | fleet | A place where a vessel ties up | port:code lengthMetres:count linkspan:flag | shorePower:flag | lengthMetres >= 10 | no vessel fits a berth under 10 m
sailing | fleet | One crossing on one day | vesselId:ref route:code day:date departs:time status:planned/boarding/sailed/cancelled | delayMinutes:count | |
inspection | fleet | A survey of a vessel's hull or safety gear | vesselId:ref day:date surveyor:person passed:flag | | |
defect | fleet | Something on board that needs repair | vesselId:ref summary:note severity:minor/major/stop reported:date | partsOrdered:flag | |
fuel delivery | fleet | Fuel taken on at a berth | vesselId:ref litres:count costPence:money day:date | | litres > 0 | an empty delivery is a mistake on the docket
customer | sales | Someone who has booked with us | name:person email:email islander:flag | newsletter:flag | |
booking | sales | Places held on a sailing | customerId:ref sailingId:ref passengers:count totalPence:money status:held/paid/cancelled | channel:web/phone/kiosk | passengers > 0 | a booking needs a passenger
ticket | sales | What one passenger shows at the gate | bookingId:ref kind:adult/child/senior barcode:code scanned:flag | | |
vehicle | sales | A car, van or bicycle on a booking | bookingId:ref plate:code lengthCm:count kind:car/van/motorhome/bicycle | electric:flag | lengthCm <= 1800 | anything over 18 m goes as freight
season pass | sales | Unlimited travel on one route | customerId:ref route:code starts:date pricePence:money | | |
payment | money | Money taken for a booking | bookingId:ref amountPence:money method:card/cash/account day:date | terminal:code | amountPence > 0 | use a refund to give money back
refund | money | Money given back | paymentId:ref amountPence:money reason:weather/breakdown/customer | approvedBy:person | amountPence > 0 | there is nothing to refund
voucher | money | Credit towards a later booking | code:code valuePence:money expires:date redeemed:flag | | valuePence <= 50000 | finance must issue vouchers over 500 pounds
invoice | money | A month's bill for an account customer | customerId:ref totalPence:money due:date status:draft/sent/paid/overdue | purchaseOrder:code | |
till session | money | A clerk's takings from opening to close | port:code clerk:person floatPence:money day:date | | |
crew member | crew | Someone who works on board | name:person rank:master/mate/engineer/deckhand email:email | homePort:code | |
shift | crew | A crew member's hours on a vessel | crewMemberId:ref vesselId:ref day:date starts:time minutes:count | | minutes <= 840 | a shift may not pass 14 hours
certificate | crew | A qualification that runs out | crewMemberId:ref kind:medical/firefighting/survival expires:date | issuer:name | |
leave request | crew | Days off that were asked for | crewMemberId:ref starts:date status:asked/granted/refused | | |
haulier | freight | A firm that ships goods with us | name:name email:email creditPence:money | onHold:flag | |
consignment | freight | Goods on one sailing | haulierId:ref sailingId:ref weightKg:count hazardous:flag | chilled:flag | weightKg <= 44000 | the linkspans carry 44 tonnes at most
livestock permit | freight | Leave to carry animals | consignmentId:ref species:sheep/cattle/ponies head:count | | head > 0 | a permit needs at least one animal
disruption | service | A reason why sailings are late or off | route:code cause:weather/tide/technical day:date advice:note | resolved:flag | |
complaint | service | What a customer was unhappy about | customerId:ref summary:note status:open/answered/closed | | |
lost item | service | Something left on board | sailingId:ref summary:note claimed:flag | shelf:code | |
`).map(([name, area, about, fields, later, rule, broken]) => {
  const read = (field) => ({ key: field.split(':')[0], type: field.split(':')[1] });
  return { name, area, about, fields: fields.split(' ').map(read), later: later && read(later), rule, broken };
});

const PEOPLE = ['Ailsa Reid', 'Ben Okafor', 'Chloe Marsh', 'Donal Byrne', 'Eva Lindqvist', 'Farid Haddad', 'Gwen Pryce'];
const NAMES = ['Northern Star', 'Kittiwake', 'Westray Lass', 'Fulmar', 'Saint Brendan', 'Storm Petrel'];
const NOTES = ['See the duty log', 'Reported at the gate', 'Phoned in by the port', 'Follow up on Monday'];

// Type: its column, its words in the docs, and an example.
const TYPES = {
  ref: ['INTEGER', 'The id of another record', (r) => r.between(1, 3)],
  count: ['INTEGER', 'A whole number', (r) => r.between(12, 420)],
  money: ['INTEGER', 'Pence, VAT included', (r) => r.between(20, 900) * 10],
  flag: ['BOOLEAN', 'True or false', (r) => r.between(0, 2) === 0],
  date: ['DATE', 'YYYY-MM-DD', (r) => `2024-${pad(r.between(1, 9))}-${pad(r.between(1, 28))}`],
  time: ['TIME', 'HH:MM, local time', (r) => `${pad(r.between(6, 20))}:${pad(r.between(0, 11) * 5)}`],
  code: ['VARCHAR(16)', 'Capitals, digits and dashes', (r) => `${r.pick(['AK', 'HL', 'NS', 'TR'])}-${r.between(100, 999)}`],
  email: ['TEXT', 'An email address', (r) => `${slug(r.pick(PEOPLE))}@example.com`],
  person: ['TEXT', 'A full name', (r) => r.pick(PEOPLE)],
  name: ['TEXT', 'A name', (r) => r.pick(NAMES)],
  note: ['TEXT', 'Free text', (r) => r.pick(NOTES)],
};
const typeOf = (type) => TYPES[type] ?? ['TEXT', `One of ${type.replaceAll('/', ', ')}`, (r) => r.pick(type.split('/'))];
const checkOf = (type) => {
  if (!TYPES[type]) return `is.oneOf('${type.split('/').join("', '")}')`;
  return `is.${['person', 'name', 'note'].includes(type) ? 'text' : type}`;
};
const tableOf = ({ name }) => `${snake(name).replace(/y$/, 'ie').replace(/s$/, 'se')}s`;
const urlOf = (record) => slug(tableOf(record));
const statesOf = ({ fields }) => fields.find(({ key }) => key === 'status')?.type.split('/');
const dayOf = ({ fields }) => fields.find(({ type }) => type === 'date')?.key;
const ownerOf = ({ fields }) => fields.find(({ type }) => type === 'ref')?.key;
const sumOf = ({ fields }) => fields.find(({ type }) => type === 'money')?.key;

function model(record) {
  const { name, about, fields, rule, broken } = record;
  const states = statesOf(record);
  return lines(
    "import { is, problemsWith } from '../../lib/validate.js';",
    '',
    `/** ${about}. */`,
    'export const FIELDS = {',
    fields.map(({ key, type }) => `  ${key}: ${checkOf(type)},`),
    '};',
    '',
    `export function check${pascal(name)}(row) {`,
    rule
      ? ['  const problems = problemsWith(FIELDS, row);', `  if (!(row.${rule})) problems.push('${broken}');`, '  return problems;']
      : '  return problemsWith(FIELDS, row);',
    '}',
    states ? ['', `export const is${pascal(states[0].replace('-', ' '))} = (row) => row.status === '${states[0]}';`] : [],
  );
}

function handlers(record) {
  const { name, area } = record;
  const [store, day, owner, sum] = [`db.table('${tableOf(record)}')`, dayOf(record), ownerOf(record), sumOf(record)];
  return lines(
    "import { created, invalid, notFound, ok } from '../../lib/http.js';",
    `import { check${pascal(name)} } from '../../models/${area}/${slug(name)}.js';`,
    '',
    `export function list(db${day || owner ? ', query = {}' : ''}) {`,
    `  ${day || owner ? 'let' : 'const'} rows = ${store}.all();`,
    owner ? `  if (query.${owner}) rows = rows.filter((row) => row.${owner} === Number(query.${owner}));` : [],
    day ? `  if (query.from) rows = rows.filter((row) => row.${day} >= query.from);` : [],
    sum ? `  return ok({ rows, ${sum}: rows.reduce((total, row) => total + row.${sum}, 0) });` : '  return ok({ rows });',
    '}',
    '',
    'export function show(db, id) {',
    `  const row = ${store}.get(id);`,
    `  return row ? ok(row) : notFound('${name}', id);`,
    '}',
    '',
    'export function create(db, body) {',
    `  const problems = check${pascal(name)}(body);`,
    `  return problems.length > 0 ? invalid(problems) : created(${store}.insert(body));`,
    '}',
    statesOf(record)
      ? [
          '',
          'export function setStatus(db, id, status) {',
          `  const row = ${store}.get(id);`,
          `  if (!row) return notFound('${name}', id);`,
          `  const problems = check${pascal(name)}({ ...row, status });`,
          `  return problems.length > 0 ? invalid(problems) : ok(${store}.update(id, { status }));`,
          '}',
        ]
      : [],
  );
}

function page(record) {
  const [url, filters] = [urlOf(record), [ownerOf(record), dayOf(record) && 'from'].filter(Boolean)];
  return lines(
    `# ${capital(url.replace('-', ' '))}`,
    '',
    `${record.about}. The ${record.area} team looks after these.`,
    '',
    `- \`GET /${url}\` lists them${filters.length > 0 ? `, filtered by \`${filters.join('` or `')}\`` : ''}.`,
    `- \`GET /${url}/:id\` gives one.`,
    `- \`POST /${url}\` adds one.${record.rule ? ` It needs \`${record.rule}\`: ${record.broken}.` : ''}`,
    statesOf(record) ? `- \`PUT /${url}/:id/status\` moves one on.` : [],
    '',
    '| Field | Value |',
    '|---|---|',
    record.fields.map(({ key, type }) => `| \`${key}\` | ${typeOf(type)[1]} |`),
  );
}

// One file, since each test file costs a process.
function apiTest() {
  const records = RECORDS.filter(({ rows }) => rows);
  const alias = ({ name }) => name.replace(/ (\w)/, (_, letter) => letter.toUpperCase());
  return lines(
    "import assert from 'node:assert/strict';",
    "import { test } from 'node:test';",
    records.map((record) => `import * as ${alias(record)} from '../src/api/${record.area}/${urlOf(record)}.js';`),
    "import { openDatabase } from '../src/lib/database.js';",
    "import { fixture } from './setup.js';",
    records.map((record) => [
      '',
      `test('${urlOf(record).replace('-', ' ')} are checked and stored', () => {`,
      '  const db = openDatabase();',
      `  for (const row of fixture('${urlOf(record)}')) assert.equal(${alias(record)}.create(db, row).status, 201);`,
      `  assert.equal(${alias(record)}.list(db).body.rows.length, ${record.rows.length});`,
      `  assert.equal(${alias(record)}.create(db, {}).status, 422);`,
      `  assert.equal(${alias(record)}.show(db, 99).status, 404);`,
      '});',
    ]),
  );
}

let migrations = 0;
const migration = (name) => `db/migrations/${pad(++migrations, 3)}_${name}.sql`;
const describe = (record) => ({
  [`src/models/${record.area}/${slug(record.name)}.js`]: model(record),
  [`docs/api/${urlOf(record)}.md`]: page(record),
  [`tests/fixtures/${urlOf(record)}.json`]: json(record.rows),
});

export function addRecord(record, random) {
  const { name, area, fields } = record;
  const row = () => Object.fromEntries(fields.map(({ key, type }) => [key, typeOf(type)[2](random)]));
  record.rows = Array.from({ length: random.between(2, 5) }, row);
  const columns = fields.map(({ key, type }) => {
    const target = type === 'ref' ? ` REFERENCES ${snake(key).replace(/_id$/, 's')} (id)` : '';
    return `  ${snake(key)} ${typeOf(type)[0]} NOT NULL${target}`;
  });
  const [stored, day] = [tableOf(record), dayOf(record)];
  return {
    message: `${random.pick(['Add', 'Keep track of', 'Store', 'Add an API for'])} ${stored.replace('_', ' ')}`,
    files: {
      ...describe(record),
      [`src/api/${area}/${urlOf(record)}.js`]: handlers(record),
      'tests/api.test.js': apiTest(),
      [migration(`create_${stored}`)]: lines(
        `CREATE TABLE ${stored} (`,
        ['  id SERIAL PRIMARY KEY', ...columns].join(',\n'),
        ');',
        day ? `CREATE INDEX ${stored}_by_${snake(day)} ON ${stored} (${snake(day)});` : [],
      ),
    },
  };
}

export function addField(record, random) {
  const { key, type } = record.later;
  record.fields.push(record.later);
  for (const row of record.rows) row[key] = typeOf(type)[2](random);
  const sql = `ALTER TABLE ${tableOf(record)} ADD COLUMN ${snake(key)} ${typeOf(type)[0]};\n`;
  return {
    message: `Add "${snake(key).replaceAll('_', ' ')}" to ${tableOf(record).replace('_', ' ')}`,
    files: { ...describe(record), [migration(`${tableOf(record)}_${snake(key)}`)]: sql },
  };
}
