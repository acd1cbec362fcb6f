// Verified and secondary differ in fill as well as in colour, so that they do in print and for every eye.
export const pageStyle = `
:root { color-scheme: light dark; --paper: #fff; --ink: #1c2024; --soft: #59616b; --rule: #d9dde2; --verified: #17663f; --secondary: #96560a; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #14171a; --ink: #e8eaed; --soft: #a3abb5; --rule: #373d45; --verified: #62c792; --secondary: #e5a954; }
}
body { margin: 0; background: var(--paper); color: var(--ink); font: 16px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 68rem; margin: auto; padding: 1rem 1.5rem 3rem; }
h2 { margin: 0; font-size: 1rem; }
p, dd { margin: 0; }
.aside, .key, summary, dt, .axis { color: var(--soft); font-size: .875rem; }
.verified { --tone: var(--verified); --fill: var(--tone); }
.secondary { --tone: var(--secondary); --fill: repeating-linear-gradient(135deg, var(--tone) 0 2px, var(--paper) 2px 6px); }
.key b, .aside b { color: var(--tone); }
.key i { display: inline-block; width: 1.5rem; height: .7rem; margin-right: .5rem; }
article { margin-top: .75rem; padding-top: .75rem; border-top: 1px solid var(--rule); }
.axis + article { margin-top: 0; border-top: 0; }
article, .axis { display: grid; gap: .35rem 2rem; }
.axis { position: sticky; top: 0; z-index: 1; margin: 0 -1.5rem; padding: .5rem 1.5rem; background: var(--paper); }
.axis div { position: relative; height: 1.4rem; border-bottom: 1px solid var(--soft); }
.axis span { position: absolute; transform: translateX(-50%); white-space: nowrap; }
.track { position: relative; height: 1.5rem; margin-bottom: .35rem; border-right: 1px solid var(--rule);
  background: linear-gradient(to right, var(--rule) 1px, transparent 1px) 0 0 / calc(100% / var(--steps)); }
.track i { position: absolute; top: 4px; bottom: 4px; min-width: 8px; }
.track i, .key i { border: 1px solid var(--tone); border-radius: 3px; background: var(--fill); print-color-adjust: exact; }
.absence { margin-top: .5rem; padding: .35rem .6rem; border: 1px dashed var(--soft); border-radius: 3px; }
mark { padding: 0 .4rem; border: 1px solid; border-radius: 1rem; background: none; color: inherit; font-size: .8rem; white-space: nowrap; }
details { grid-column: 1 / -1; }
summary { width: fit-content; cursor: pointer; }
dl { margin: 0; }
dt { margin-top: .5rem; }
@media (min-width: 48rem) {
  article, .axis { grid-template-columns: 2fr 3fr; }
  .axis div { grid-column: 2; }
}
`;
