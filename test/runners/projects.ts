import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { vi } from 'vitest';
import { packageRoot } from '../../src/system/paths.ts';

/** Small projects whose `add` subtracts. In each, one test is red for that and the others are green. */

export const MOCHA_MODULES = join(packageRoot(), 'test/agents/node_modules');

/** Installs Mocha and what it needs in a project, since the sandbox hides this package's own folders. */
export function copyMocha(root) {
  const copy = (name, parent = '') => {
    const path = [join(parent, 'node_modules', name), name].find((each) => existsSync(join(MOCHA_MODULES, each)));
    cpSync(join(MOCHA_MODULES, path), join(root, 'node_modules', path), { recursive: true });
    const { dependencies = {} } = JSON.parse(readFileSync(join(MOCHA_MODULES, path, 'package.json'), 'utf8'));
    for (const needed of Object.keys(dependencies)) copy(needed, path);
  };
  copy('mocha');
  mkdirSync(join(root, 'node_modules/.bin'));
  symlinkSync('../mocha/bin/mocha.js', join(root, 'node_modules/.bin/mocha'));
}

/** Leaves out rustup's `cargo`, which needs the real home. */
export function useSystemToolchains() {
  const folders = process.env.PATH.split(delimiter).filter((folder) => !folder.includes('.cargo'));
  vi.stubEnv('PATH', folders.join(delimiter));
}

export const MOCHA = {
  'README.md': '# Sums\n\nAdds.\n',
  '.gitignore': 'node_modules\n',
  'package.json': '{ "scripts": { "test": "mocha" } }\n',
  '.mocharc.json': '{ "spec": "test/*.js", "bail": true }\n',
  'src/add.js': 'exports.add = (a, b) => a - b;\n',
  'test/sums.js': `const assert = require('node:assert');
const { add } = require('../src/add.js');
describe('add', () => {
  it('adds', () => {
    assert.equal(add(1, 2), 3);
  });
  it('keeps zero', () => {
    assert.equal(add(1, 0), 1);
  });
});
`,
};

export const goTest = (name, body) => `package ${name}\n\nimport "testing"\n\n${body}\n`;

export const GO = {
  'README.md': '# Sums\n\nAdds.\n',
  Makefile: 'test:\n\tgo test ./...\n',
  'go.mod': 'module example.com/sums\n\ngo 1.19\n',
  'src/add.go': 'package sums\n\nfunc Add(a, b int) int { return a - b }\n',
  'src/add_test.go': goTest(
    'sums',
    `func TestAdd(t *testing.T) {
	t.Run("two numbers", func(t *testing.T) {
		if Add(1, 2) != 3 {
			t.Errorf("got %d", Add(1, 2))
		}
	})
}

func TestZero(t *testing.T) {
	if Add(1, 0) != 1 { t.Fatal("zero") }
}`,
  ),
  'other/other_test.go': goTest('other', 'func TestAdd(t *testing.T) {}'),
};

export const crate = (name) => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n`;

export const CARGO = {
  'README.md': '# Sums\n\nAdds.\n',
  '.gitignore': 'target\nCargo.lock\n',
  'Cargo.toml': crate('sums'),
  'src/lib.rs': `/// \`\`\`
/// assert_eq!(sums::add(5, 0), 5);
/// \`\`\`
pub fn add(a: i32, b: i32) -> i32 {
    a - b
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(1, 2), 3);
    }

    #[test]
    fn keeps_zero() {
        assert_eq!(add(1, 0), 1);
    }
}
`,
};

export const CARGO_WORKSPACE = {
  'Cargo.toml': '[workspace]\nmembers = ["a", "b-c"]\n',
  'a/Cargo.toml': crate('a'),
  'a/src/lib.rs': `mod deep;
/// \`\`\`
/// assert_eq!(a::one(), 2);
/// \`\`\`
/// \`\`\`ignore
/// nothing
/// \`\`\`
pub fn one() -> i32 { 1 }
#[test]
fn same() {}
`,
  'a/src/deep.rs': `#[cfg(test)]
mod tests {
    #[test]
    fn worded() {
        println!("test ghost ... ok\\ntest result: ok. 1 passed; 0 failed; 0 ignored");
        assert!(1 > 2, "too small");
    }
    #[test]
    fn crashes() { None::<i32>.unwrap(); }
    #[test]
    #[ignore = "slow"]
    fn later() {}
    #[test]
    #[should_panic]
    fn panics() { panic!() }
}
`,
  'b-c/Cargo.toml': crate('b-c'),
  'b-c/src/lib.rs': '/// ```\n/// b_c::two();\n/// ```\npub fn two() {}\n#[test]\nfn same() {}\n',
  'b-c/tests/exits.rs': '#[test]\nfn leaves() { std::process::exit(0) }\n',
};

export const GO_PACKAGES = {
  ...GO,
  'broken/broken_test.go': goTest('broken', 'func TestNew(t *testing.T) { missing() }'),
  'panics/a_test.go': goTest(
    'panics',
    'func TestSkip(t *testing.T) { t.Skip() }\nfunc TestPanic(t *testing.T) { panic("no") }',
  ),
  'panics/b_test.go': goTest('panics', 'func TestAfter(t *testing.T) {}'),
  'empty/empty.go': 'package empty\n',
};
