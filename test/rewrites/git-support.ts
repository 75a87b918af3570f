import { listMends } from '../../src/skills/rewrites/mends.ts';

/** The mends for one of some statements, each with the statements and the calling line as it leaves them. */
export function mendLines({ lines, at = 0, check, code, calls, callPlace = 'fence' }) {
  const [file, place] = calls ? ['run.sh', 'script'] : ['SKILL.md', 'fence'];
  const all = lines.map((text, n) => ({ file, line: n + 1, text, place }));
  const call = { file: 'SKILL.md', line: 1, text: calls, place: callPlace };
  const hazard = { file, line: at + 1, command: lines[at], check, code };
  const site = {
    hazard,
    statement: all[at],
    before: all.slice(0, at),
    after: all.slice(at + 1),
    calls: calls ? [call] : [],
  };
  return listMends(site).map((mend) => {
    const readNow = (statement) => mend.changes.find((each) => each.statement === statement)?.to ?? statement.text;
    return { ...mend, lines: all.map(readNow).filter(Boolean).join('\n').split('\n'), calls: readNow(call) };
  });
}
