export const RESULTS_FOLDER = '.featuremap';
