/** The style sheet inside an HTML snapshot. It follows the reader's light or dark setting, and prints light. */
export const SNAPSHOT_STYLE = `
:root { color-scheme: light dark; --line: light-dark(#e3e4e8, #2b2d33); --quiet: light-dark(#5d616b, #a0a4ae); }
body { margin: 0; background: light-dark(#fafafb, #111215); color: light-dark(#1b1c20, #e9eaed);
  font: 14px/1.5 system-ui, sans-serif; font-variant-numeric: tabular-nums; print-color-adjust: exact; }
main { max-width: 1040px; margin: auto; padding: 48px 24px; }
h1 { display: flex; align-items: center; gap: 12px; margin: 8px 0 4px; font-size: 24px; line-height: 1.25; letter-spacing: -0.01em; }
h2 { margin: 36px 0 10px; font-size: 15px; }
p { margin: 0 0 12px; }
pre, code { margin: 0; font: 12.5px/1.65 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
footer { margin-top: 36px; font-size: 12px; }
.quiet, thead { color: var(--quiet); }
.whole { white-space: nowrap; }
.current { --tone: light-dark(#16794a, #55c98d); }
.stale { --tone: light-dark(#8f5a00, #e9b04d); }
.missing { --tone: var(--quiet); }
.failed { --tone: light-dark(#bd2530, #ff8589); }
.note { --tone: light-dark(#4b53c7, #9ba2ff); white-space: pre-wrap; }
.mark { display: inline-grid; flex: none; place-items: center; width: 1.6em; height: 1.6em; border-radius: 0.35em;
  font-size: 0.9em; line-height: 1; color: var(--tone); background: color-mix(in srgb, var(--tone) 14%, transparent); }
.callout { margin: 8px 0; padding: 10px 14px; border-left: 3px solid var(--tone); border-radius: 6px;
  background: color-mix(in srgb, var(--tone) 8%, transparent); overflow-wrap: anywhere; }
.legend { display: flex; gap: 20px; color: var(--quiet); }
.sheet { border: 1px solid var(--line); border-radius: 8px; background: light-dark(#fff, #18191d); overflow-x: auto; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: 7px 12px; text-align: left; vertical-align: baseline; }
th { font-weight: 500; white-space: nowrap; }
thead { font-size: 12px; }
tbody tr { border-top: 1px solid var(--line); break-inside: avoid; }
.grid th { vertical-align: bottom; }
.grid td, .grid th + th { padding: 5px 4px; text-align: center; vertical-align: middle; }
.grid th + th { padding: 10px 4px; vertical-align: bottom; }
.grid th + th span { writing-mode: vertical-rl; rotate: 180deg; display: inline-block; }
@media print { :root { color-scheme: light; } main { padding: 0; } .sheet { overflow: visible; } }
`;
