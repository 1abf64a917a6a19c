export const recipeKeys = {};
