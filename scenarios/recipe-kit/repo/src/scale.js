export function scaleRecipe(recipe, serves) {
  const factor = serves / recipe.serves;
  const ingredients = recipe.ingredients.map((item) => {
    const amount = item.amount * factor;
    return { ...item, amount: item.unit ? Math.round(amount) : Math.ceil(amount) };
  });
  return { ...recipe, serves, ingredients };
}

export function tinFactor(fromCm, toCm) {
  return Math.round((toCm / fromCm) ** 2 * 100) / 100;
}
