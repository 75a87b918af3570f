export interface Choices {
  source: string;
  /** By path. Null stands for the source's first skill. */
  skills: string[] | null;
  /** Ids, or the folders and URLs of the user's own cards. */
  cards: string[];
  agents: string[];
  models: Record<string, string>;
  trials: number;
  baseline: boolean;
  /** 0 for no limit. */
  maxTokens: number;
}

export type Choose = (change: Partial<Choices>) => void;

export const FIRST_CHOICES: Choices = {
  source: '',
  skills: null,
  cards: ['dirty-tree', 'false-green', 'missing-tool'],
  agents: ['dummy'],
  models: {},
  trials: 1,
  baseline: false,
  maxTokens: 0,
};

export const toggle = (items: readonly string[], item: string): string[] =>
  items.includes(item) ? items.filter((each) => each !== item) : [...items, item];
