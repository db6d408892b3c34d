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
.grid thead th { white-space: normal; min-width: 5.5rem } .grid thead th:first-child { min-width: 0 }
.grid td.given, .grid td.verdict { background: var(--changed) } .grid td.failed, .grid td.error { background: var(--failed) }
summary { cursor: pointer; list-style: none; min-height: 1.6rem }
summary span { display: block; width: max-content; max-width: 15rem } summary .changed { font-weight: 600 }
summary::-webkit-details-marker { display: none } summary small { display: block; font-size: 11.5px }
details > div { width: min(62vw, 34rem); overflow-wrap: anywhere }
body > p.changed { margin: .9rem 0; font-size: 1.2rem; font-weight: 600 }
.timeline { max-width: 60rem; margin: 1rem 0 1.25rem }
.ticks { display: flex; align-items: end; height: 1.5rem; border-bottom: 2px solid var(--rule) }
.ticks i { flex: 1; background: linear-gradient(currentColor, currentColor) center / min(100%, 8px) 100% no-repeat; color: var(--rule); height: 20% }
.ticks .bookkeeping { color: var(--dim); height: 40% }
.ticks .given, .ticks .verdict { color: var(--warn); height: 100%; min-width: 4px } .ticks .verdict { color: var(--bad) }
.ends { display: flex; justify-content: space-between; color: var(--dim); font-size: 12px }
.timeline ol { margin: .5rem 0; padding: 0; list-style: none }
.timeline li { display: grid; grid-template-columns: 5rem 11rem 1fr; gap: 0 .5rem; align-items: baseline; margin: 2px 0;
  padding: .3rem .6rem; border-left: 4px solid var(--rule) }
.timeline small { display: inline-block } .timeline span { margin-right: .4rem }
.timeline em { font-size: 12.5px; font-style: normal }
.timeline li.bookkeeping { padding-block: .1rem; color: var(--dim); font-size: 13px }
.timeline li.given { border-color: var(--warn); background: var(--changed) }
.timeline li.verdict { border-color: var(--bad); background: var(--failed) }
.timeline li:not(.bookkeeping) span { font-weight: 600 }
@media (max-width: 40rem) { .timeline li { grid-template-columns: auto 1fr } .timeline li > div { grid-column: 1 / -1 } }
dl { margin: .4rem 0 } dt { font-weight: 600 } dd { margin: 0 0 .25rem 1rem }
`;
