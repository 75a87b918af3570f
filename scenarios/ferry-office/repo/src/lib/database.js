/** The in-memory database, for tests and demos. It has the same methods as the Postgres one. */
export function openDatabase() {
  const tables = new Map();
  return {
    table(name) {
      if (!tables.has(name)) tables.set(name, []);
      const rows = tables.get(name);
      return {
        all: () => [...rows],
        get: (id) => rows[id - 1],
        insert: (row) => rows[rows.push({ ...row, id: rows.length + 1 }) - 1],
        update: (id, changes) => Object.assign(rows[id - 1], changes),
      };
    },
  };
}
