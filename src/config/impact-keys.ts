export const impactKeys = {};
