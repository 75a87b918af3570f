export function shoppingList(recipes) {
  const totals = new Map();
  for (const item of recipes.flatMap((recipe) => recipe.ingredients)) {
    const key = `${item.name}/${item.unit ?? ''}`;
    totals.set(key, { ...item, amount: item.amount + (totals.get(key)?.amount ?? 0) });
  }
  return [...totals.values()].sort((a, b) => a.name.localeCompare(b.name));
}

export function withoutStaples(list, staples = ['salt', 'pepper', 'water']) {
  return list.filter((item) => !staples.includes(item.name));
}
