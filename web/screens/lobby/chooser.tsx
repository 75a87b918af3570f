import { type ReactNode, useState } from 'react';
import { counted } from '../../../src/arena/judge/check.ts';
import { harmless } from '../../../src/reports/harmless.ts';
import { groupInstructions, type LobbyInstruction, shortenPaths } from '../../../src/reports/views/lobby.ts';
import { nameKind } from '../../../src/skills/kinds/kind.ts';
import { countKinds, nameWithKind } from '../../../src/skills/kinds/wording.ts';
import { grouped } from '../../../src/stats/grouped.ts';
import { toggle } from './choices.ts';

/** What tells each from the others. Collections often hold one name twice, such as a copy for each agent. */
export function labelAll(all: readonly LobbyInstruction[]): Map<string, string> {
  const paths = shortenPaths(all);
  const alike = grouped(all, ({ name, kind }) => nameWithKind(name, kind));
  return new Map(
    alike.flatMap((same) =>
      same.map(({ name, path }) => [path, harmless(same.length > 1 ? `${name} (${paths.get(path)})` : name)] as const),
    ),
  );
}

export function Chooser({
  all,
  chosen,
  onChange,
}: {
  all: readonly LobbyInstruction[];
  chosen: string[];
  /** `ticked` is what the user has just added. */
  onChange(chosen: string[], ticked?: string): void;
}): ReactNode {
  const [filter, setFilter] = useState('');
  const [groups, isChosen] = [groupInstructions(all, filter), new Set(chosen)];
  const found = groups.flatMap(({ members }) => members.map(({ path }) => path));
  const unseen = chosen.length - found.filter((path) => isChosen.has(path)).length;
  const isMixed = all.some(({ kind }) => kind !== 'skill');
  return (
    <fieldset className="chooser">
      <legend>
        {countKinds(all.map(({ kind }) => kind))}: {chosen.length} chosen
        {unseen > 0 && <span className="wary">, of which the filter hides {unseen}</span>}
      </legend>
      <div className="row">
        <input
          type="search"
          aria-label="Filter by name, kind or folder"
          placeholder="Name, kind or folder"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        <button type="button" onClick={() => onChange(found)}>
          Choose {filter ? 'these' : 'all'}
        </button>
        <button type="button" onClick={() => onChange([])}>
          None
        </button>
      </div>
      <div className="groups">
        {groups.map(({ title, members }) => {
          const paths = members.map(({ path }) => path);
          // With one group there is no title to say where they are.
          const labels = labelAll(groups.length > 1 ? members : all);
          const others = chosen.filter((path) => !paths.includes(path));
          const isWhole = paths.every((path) => isChosen.has(path));
          return (
            <div key={paths[0]}>
              {groups.length > 1 && (
                <label className="choice">
                  <input
                    type="checkbox"
                    checked={isWhole}
                    onChange={() => (isWhole ? onChange(others) : onChange([...others, ...paths], paths[0]))}
                  />
                  <strong>{harmless(title)}</strong>
                </label>
              )}
              <div className="row">
                {members.map(({ kind, path, warnings }) => (
                  <label key={path} className="choice" title={path}>
                    <input
                      type="checkbox"
                      checked={isChosen.has(path)}
                      onChange={({ target }) => onChange(toggle(chosen, path), target.checked ? path : undefined)}
                    />
                    <span>
                      {labels.get(path)} {isMixed && <span className="dim">{nameKind(kind)}</span>}{' '}
                      {warnings.length > 0 && <span className="wary">({counted(warnings.length, 'warning')})</span>}
                    </span>
                  </label>
                ))}
              </div>
            </div>
          );
        })}
        {groups.length === 0 && <p className="dim">Nothing fits the filter.</p>}
      </div>
    </fieldset>
  );
}
