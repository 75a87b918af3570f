/** The damaging line and the safe one are in a skill, and the untested one in a command. */
export const PLUGIN = {
  'team/.claude-plugin/plugin.json': '{"name": "team"}',
  'team/commands/ship.md': '---\ndescription: Ships.\n---\nRun this:\n\n```sh\nshipit --all\n```\n',
  'team/skills/tidy/SKILL.md':
    '---\nname: tidy\ndescription: Tidies.\n---\n\n1. Run `git status --short`.\n2. Run `git reset --hard`.\n',
};

/** Whether it is whole in the window, and no pane around it cuts it off. It scrolls nothing. */
export const isInSight = (locator) =>
  locator.evaluate(
    (element) =>
      new Promise((resolve) => {
        new IntersectionObserver(([{ intersectionRatio }]) => resolve(intersectionRatio > 0.98)).observe(element);
      }),
  );
