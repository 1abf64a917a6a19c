// Prints the server's description. Try: featuremap exec -- node example/clients/info.mjs
const { FEATUREMAP_URL, FEATUREMAP_KEY } = process.env;

const response = await fetch(`${FEATUREMAP_URL}/info`, { headers: { 'x-api-key': FEATUREMAP_KEY } });
console.log(await response.text());
process.exitCode = response.ok ? 0 : 1;
