// Each status sets --tone and --sign, so that no status is told by its colour alone.
export const STYLES = `
:root {
  color-scheme: light dark;
  --page: #f5f6f8; --card: #fff; --sunk: #f0f2f5; --line: #dde1e7; --text: #1b2230; --quiet: #596375; --link: #2854c5;
  --green: #11703f; --red: #bb2230; --amber: #8a5600; --violet: #7a3bc4; --slate: #3f6380;
  --mono: ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e1117; --card: #171c25; --sunk: #10141b; --line: #2a3140; --text: #e4e8ef; --quiet: #9aa5b8; --link: #8db0ff;
    --green: #56cf8e; --red: #ff8a90; --amber: #ebb754; --violet: #c9a2ff; --slate: #8fb6d6;
  }
}
.pass { --tone: var(--green); --sign: "✓"; }
.fail { --tone: var(--red); --sign: "✕"; }
.xfail { --tone: var(--amber); --sign: "!"; }
.xpass { --tone: var(--violet); --sign: "?"; }
.blocked { --tone: var(--slate); --sign: "–"; }
.unrun { --tone: var(--quiet); --sign: "○"; }
.skipped { --tone: var(--quiet); --sign: "»"; }
.edited { --tone: var(--amber); --sign: "✎"; }
.outdated { --tone: var(--amber); --sign: "↻"; }
.evidence img { max-width: 100%; }
.stopped { --tone: var(--amber); --sign: "■"; }
.unstarted { --tone: var(--red); --sign: "↯"; }
.doubt { --tone: var(--amber); }
.route { --tone: var(--link); }

* { box-sizing: border-box; }
[hidden] { display: none !important; }
html { scroll-padding-top: 4rem; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1, h2, h3, p, dl, dd, pre { margin: 0; }
h1 { font-size: 1.75rem; line-height: 1.2; letter-spacing: -0.02em; }
h2 { font-size: 1.15rem; letter-spacing: -0.01em; }
h3 { font-size: 0.95rem; font-weight: 600; }
a { color: var(--link); text-underline-offset: 0.2em; }
code, pre, .id { font: 0.84rem/1.5 var(--mono); }
pre { max-height: 24rem; margin-top: 0.4rem; padding: 0.7rem 0.9rem; overflow: auto; white-space: pre-wrap; background: var(--sunk); border-radius: 8px; }
.exact { padding: 0.05rem 0; white-space: break-spaces; background: var(--sunk); border-radius: 3px; }
.skip:not(:focus) { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.note { margin-top: 0.6rem; font-size: 0.85rem; }
time { white-space: nowrap; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
summary:focus-visible { outline-offset: -2px; }

header, nav > div, main, footer { max-width: 72rem; margin: auto; padding-inline: 1.5rem; }
header { padding-block: 1.8rem 1rem; }
header p { margin-top: 0.3rem; }
.kicker { margin: 0 0 0.2rem; color: var(--link); font-size: 0.75rem; font-weight: 700; letter-spacing: 0.08em; text-transform: uppercase; }
nav { position: sticky; top: 0; z-index: 1; background: var(--page); border-bottom: 1px solid var(--line); }
nav > div { display: flex; flex-wrap: wrap; gap: 0 1.5rem; }
nav a { padding-block: 0.65rem; color: var(--quiet); font-weight: 500; text-decoration: none; white-space: nowrap; }
nav a:hover { color: var(--text); box-shadow: inset 0 -2px var(--link); }
nav a:focus-visible { outline-offset: -2px; }
section { margin-top: 2rem; }
#totals { margin-top: 1.25rem; }
footer { padding-block: 2rem; font-size: 0.85rem; }
.heading { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0.5rem 1rem; margin-bottom: 0.7rem; }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 12px; }
.quiet, .id, .empty { color: var(--quiet); }
.empty { padding: 1rem; }

.badges { display: flex; flex-wrap: wrap; gap: 0.3rem; }
.badge, .tag { padding: 0.05rem 0.55rem; border-radius: 1rem; font-size: 0.78rem; font-weight: 600; white-space: nowrap; }
.badge { color: var(--tone); background: color-mix(in srgb, var(--tone) 11%, var(--card)); }
.tag { color: var(--quiet); border: 1px solid var(--line); }
.mark { color: var(--tone); white-space: nowrap; }
.badge::before, .mark::before { content: var(--sign); content: var(--sign) / ""; margin-right: 0.35em; }

.verdict { padding: 0.7rem 1rem; border: 1px solid color-mix(in srgb, var(--tone) 35%, var(--card)); border-radius: 12px; background: color-mix(in srgb, var(--tone) 8%, var(--card)); }
.verdict b { color: var(--tone); }
.verdict > * + p { margin-top: 0.4rem; }
.verdict a { margin-left: 0.4rem; }
.tiles { display: flex; flex-wrap: wrap; gap: 0.75rem; margin-top: 0.75rem; }
.tile { flex: 1 1 9rem; padding: 0.9rem 1rem; font-size: 0.85rem; }
.tile.wide { flex: 2 1 19rem; }
.tile h2 { color: var(--quiet); font-size: 0.85rem; font-weight: 500; letter-spacing: 0; }
.figure { color: var(--quiet); font-size: 0.95rem; }
.figure b { color: var(--text); font-size: 2rem; line-height: 1.3; letter-spacing: -0.02em; }
.bar { display: block; width: 100%; height: 7px; margin-block: 0.3rem 0.65rem; background: var(--line); border-radius: 4px; }
.bar rect { fill: var(--tone); }
.bar .unrun { fill: none; }

.grid { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(15rem, 100%), 1fr)); gap: 0.75rem; }
.family { display: flex; flex-direction: column; gap: 0.55rem; padding: 0.8rem 1rem; color: inherit; text-decoration: none; }
.family:hover { border-color: var(--link); }
.family.fail, .family.xpass { border-color: var(--tone); }
.cells { display: flex; flex: 1; flex-wrap: wrap; align-content: start; gap: 3px; }
.cells i { width: 15px; height: 15px; border-radius: 4px; background: var(--tone); color: var(--card); font: 700 10px/15px system-ui, sans-serif; text-align: center; }
.cells i:not(.pass, .unrun)::before { content: var(--sign); }
.cells .unrun { background: none; box-shadow: inset 0 0 0 1px var(--tone); }

.filters { display: flex; align-items: center; gap: 0.5rem; }
.filters output { color: var(--quiet); font-size: 0.85rem; white-space: nowrap; }
input, select { min-width: 0; height: 2.25rem; padding: 0 0.7rem; color: inherit; font: inherit; background: var(--card); border: 1px solid var(--line); border-radius: 8px; }
::placeholder { color: var(--quiet); }
table { width: 100%; border-collapse: collapse; font-size: 0.9rem; }
th, td { padding: 0.45rem 1rem; text-align: left; vertical-align: baseline; }
th { color: var(--quiet); font-size: 0.78rem; font-weight: 600; white-space: nowrap; }
tbody tr { border-top: 1px solid var(--line); }
td:is([data-column="Run"], [data-column="Time"], [data-column="Issue"], [data-column="Commit"]) { white-space: nowrap; }
td:is([data-column="Changes"], [data-column="Recipes"]) { width: 32%; }
.caller { display: inline-block; margin-right: 0.4rem; white-space: normal; font-size: 0.84rem; }
td:is([data-column="Owner"], [data-column="Driven"], [data-column="Proven"]) { overflow-wrap: normal; }
code.route b { display: inline-block; min-width: 6ch; color: var(--tone); }

summary { cursor: pointer; }
.group { margin-bottom: 0.5rem; overflow: clip; }
.group > summary, .recipe > summary { display: flex; flex-wrap: wrap; align-items: center; gap: 0.25rem 0.7rem; padding: 0.6rem 1rem; list-style: none; }
.group > summary:hover, .recipe > summary:hover { background: var(--sunk); }
.group > summary::before, .recipe > summary::before { content: ""; width: 6px; height: 6px; border: solid var(--quiet); border-width: 0 1.5px 1.5px 0; rotate: -45deg; }
.group[open] > summary::before, .recipe[open] > summary::before { rotate: 45deg; }
summary::-webkit-details-marker { display: none; }
.group h3, .name { flex: 1 1 10rem; }
.recipe { border-top: 1px solid var(--line); font-size: 0.9rem; }
.recipe[open] { padding-bottom: 0.9rem; }
.recipe > summary { padding: 0.45rem 1rem 0.45rem 2.1rem; }
.name code { margin-right: 0.3rem; font-weight: 600; }
dl, .evidence { margin: 0.4rem 1rem 0 3.2rem; }
dl { display: grid; grid-template-columns: 5rem minmax(0, 1fr); gap: 0.15rem 0.8rem; align-items: baseline; }
dt, .evidence summary { color: var(--quiet); }

@media (max-width: 58rem) {
  header, nav > div, main, footer { padding-inline: 0.9rem; }
  nav > div { gap: 0 0.4rem; justify-content: space-between; font-size: clamp(0.78rem, 3.9vw, 0.9rem); }
  .filters, .filters input { flex: 1 1 100%; min-width: 0; }
  .filters output:empty { position: absolute; }
  .filters select { flex: none; }
  .filters output { order: 1; }
  thead, td:empty { display: none; }
  tbody tr { display: flex; flex-wrap: wrap; gap: 0.2rem 1rem; padding: 0.7rem 1rem; }
  tbody tr:first-child { border: 0; }
  td { padding: 0; }
  td:first-child, td:last-child, td[data-column="Recipes"] { flex-basis: 100%; }
  td:not(:first-child, :last-child, [data-column="Result"])::before { content: attr(data-column) " "; color: var(--quiet); }
  .recipe > summary { padding-left: 1rem; }
  dl, .evidence { margin-left: 1rem; }
}
`;
