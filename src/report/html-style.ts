/** The page's only style sheet. It has no script and loads nothing. */
export const style = `
:root { color-scheme: light dark; --ink: #1c2127; --dim: #5b6570; --paper: #fff; --panel: #f5f6f8; --rule: #d6dae0;
  --good: #14703a; --bad: #b3261e; --warn: #855b00; --changed: #fff1c2; --failed: #fde7e5 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e7eb; --dim: #9aa4af; --paper: #14171a; --panel: #1e2227; --rule: #363c44;
    --good: #62cf8a; --bad: #ff8f86; --warn: #e8bd5a; --changed: #463a10; --failed: #4a1f1c }
}
* { box-sizing: border-box }
body { margin: 0; padding: 1.25rem clamp(.75rem, 3vw, 2rem) 3rem; background: var(--paper); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.45rem } h2 { margin: 1.75rem 0 .5rem; font-size: 1.1rem }
p, ul { margin: .45rem 0; max-width: 72rem } ul { padding-left: 1.2rem }
pre, code, dl { font: 12.5px/1.45 ui-monospace, monospace }
pre { margin: .4rem 0; padding: .5rem; background: var(--panel); white-space: pre-wrap }
.good { color: var(--good) } .bad { color: var(--bad) } .warn { color: var(--warn) } .dim { color: var(--dim) }
.scroll { overflow-x: auto; margin: .75rem 0; width: fit-content; max-width: 100%; border: 1px solid var(--rule); border-radius: 6px }
table { border-collapse: separate; border-spacing: 0; font-size: 13.5px; overflow-wrap: break-word }
th, td { padding: .35rem .55rem; text-align: left; vertical-align: top; border: solid var(--rule); border-width: 0 1px 1px 0 }
tr > :last-child { border-right: 0 } tbody tr:last-child > * { border-bottom: 0 }
thead th { background: var(--panel); white-space: nowrap }
.grid tr > :first-child { position: sticky; left: 0; background: var(--panel) }
.grid tbody th div { width: max-content; max-width: 24vw; overflow-wrap: anywhere }
.grid td.changed { background: var(--changed) } .grid td.failed, .grid td.error { background: var(--failed) }
summary { cursor: pointer; list-style: none; min-height: 2rem; white-space: nowrap }
summary::-webkit-details-marker { display: none } summary small { display: block; font-size: 11.5px }
details > div { width: min(62vw, 34rem); overflow-wrap: anywhere }
dl { margin: .4rem 0 } dt { font-weight: 600 } dd { margin: 0 0 .25rem 1rem }
`;
