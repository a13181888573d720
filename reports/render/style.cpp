#include "reports/render/report.h"

namespace rainbench::reports {

std::string_view style_sheet() {
  return R"(
:root {
  color-scheme: light dark;
  --page: #f4f6f9; --card: #fff; --text: #17202e; --muted: #5a6779; --rule: #e0e5ec; --track: #edf0f5;
  --good: #12763f; --warning: #8f5c00; --bad: #c62834; --guide: #76839a;
  --c0: #1f6fd6; --c1: #e07b14; --c2: #10937f; --c3: #9350d4;
  --c4: #d1458a; --c5: #7d9419; --c6: #19a0c9; --c7: #946645;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0d121b; --card: #161d2a; --text: #e5eaf2; --muted: #96a3b8; --rule: #283245; --track: #202939;
    --good: #55cf8b; --warning: #f0bb55; --bad: #ff7880; --guide: #8996ad;
    --c0: #5ba3ff; --c1: #f5a04a; --c2: #39c4ad; --c3: #b98bf0;
    --c4: #f07fb5; --c5: #b2c94f; --c6: #5fd0f0; --c7: #c99c7a;
  }
}
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, "Segoe UI", Roboto, sans-serif; font-variant-numeric: tabular-nums }
header, .page { padding-inline: max(14px, 50% - 570px) }
.page { padding-block: 20px 64px }
h1 { margin: 10px 0 6px; font-size: clamp(22px, 4vw, 34px); line-height: 1.2; color: #fff }
h2 { margin: 40px 0 4px; font-size: 21px }
h3 { margin: 16px 0 8px; font-size: 16px }
p, figure { margin: 0 }
small, .lead, .note, .muted, .legend, figcaption span, .tile span, .stages > span { color: var(--muted) }
h2 + .card, h2 + .charts { margin-top: 12px }
.lead { max-width: 80ch; margin-bottom: 14px }
.note { margin-top: 6px; font-size: 13px }
.good { color: var(--good) } .warning { color: var(--warning) } .bad { color: var(--bad) }

header { padding-block: 28px; color: #cbd6e8; background: linear-gradient(115deg, #0e1a30, #1c3a63) }
.hero { margin-top: 16px }
.brand { margin-bottom: 14px; font-size: 13px; font-weight: 600; letter-spacing: .14em; color: #8fb8f2 }
.verdict { display: flex; gap: 12px; align-items: center; color: #fff; font-size: 16px }
.badge { flex: none; padding: 3px 14px; border-radius: 6px; letter-spacing: .06em }
.pass { background: #15834a } .fail { background: #d02c39 } .compiled { background: #56657d }
.software { width: fit-content; margin-top: 12px; padding: 4px 12px; border-radius: 6px;
  background: #f6c75c; color: #2e2200 }
nav { display: flex; flex-wrap: wrap; gap: 6px; margin-top: 8px; padding-block: 8px; background: var(--page) }
nav a { padding: 3px 12px; border: 1px solid var(--rule); border-radius: 99px; font-size: 13px;
  color: var(--muted); text-decoration: none }
nav a:hover { color: var(--c0); border-color: var(--c0) }

.card { min-width: 0; padding: 14px 16px; border: 1px solid var(--rule); border-radius: 10px;
  background: var(--card) }
.tiles, .charts, .pictures { display: grid; gap: 12px }
.tiles { grid-template-columns: repeat(auto-fit, minmax(160px, 1fr)) }
.charts, .pictures { grid-template-columns: repeat(auto-fill, minmax(min(310px, 100%), 1fr)) }
.tile > * { display: block }
.tile strong { font-size: clamp(19px, 2.1vw, 26px); line-height: 1.3 }
.stages, .stages + p, .failure, details, section > .card + .card { margin-top: 12px }
summary { cursor: pointer; font-weight: 600; color: var(--c0) }
details[open] > summary { margin-bottom: 8px }
.run { padding-bottom: 24px }
.answer, .fleet, .swept { margin-block: 12px }
.answer h2, .fleet h2 { margin: 4px 0 12px; line-height: 1.3; text-wrap: balance }
.answer .note { font-size: 14px }
.answer .card { padding: 0; border: 0 }
.answer .pictures { margin-top: 12px; font-size: 13px }
.answer, .swept { display: grid; gap: 12px 24px; align-items: start }
.swept .pictures { grid-template-columns: repeat(auto-fill, minmax(min(200px, 100%), 1fr)); font-size: 13px }
.fleet .bars { margin-bottom: 14px }

figcaption span { font-size: 12px }
.chart { display: block; width: 100%; margin-top: 6px }
.chart text { font-size: 11px; fill: var(--muted) }
.c0 { color: var(--c0) } .c1 { color: var(--c1) } .c2 { color: var(--c2) } .c3 { color: var(--c3) }
.c4 { color: var(--c4) } .c5 { color: var(--c5) } .c6 { color: var(--c6) } .c7 { color: var(--c7) }
.guide { color: var(--guide) } .failing { color: var(--bad) }
rect, circle { fill: currentColor }
circle { stroke: var(--card) }
circle.wrong { fill: var(--card); stroke: var(--bad); stroke-width: 2.5 }
.grid { fill: none; stroke: var(--rule) }
.line { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round }
.dashed { stroke-dasharray: 5 3; stroke-width: 1.5 }
.thin { stroke-width: 1 }
.band { stroke-width: 7; opacity: .3 }
.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; margin: 6px 0 0; padding: 0; list-style: none;
  font-size: 12.5px }
.legend svg { width: 20px; height: 10px; margin-right: 5px; overflow: visible }
.stack { display: block; width: 100%; height: 22px; margin: 8px 0 10px; border-radius: 5px }
.stack rect { stroke: var(--card) }
.bars { display: grid; grid-template-columns: fit-content(30%) minmax(60px, 1fr) max-content fit-content(42%);
  gap: 7px 14px; align-items: center }
.bars svg { width: 100%; height: 14px; border-radius: 3px; background: var(--track) }
.bars strong { text-align: right }
.compact .bars { grid-template-columns: 1fr max-content; gap: 0 10px; font-size: 13px }
.compact .bars span { grid-column: 1 / -1; margin-top: 8px }
.compact .bars small { grid-column: 1 / -1; font-size: 12px }
.compact .bars strong { min-width: 5em }

.scroll { max-height: 80vh; overflow: auto }
table { width: 100%; border-collapse: collapse; font-size: 13.5px }
th, td { padding: 5px 10px; text-align: left; vertical-align: top; white-space: nowrap }
th { position: sticky; top: 0; background: var(--card); color: var(--muted); font-weight: 600 }
td { border-top: 1px solid var(--rule) }
tbody tr:hover { background: var(--track) }
.right { text-align: right }
.prose { min-width: 12em; white-space: normal }
#compilers th { min-width: 0; white-space: normal }

#changes h3 { margin-top: 0 }
.event .charts { margin-top: 10px }
.event .card { padding: 0; border: 0 }
:is(#changes, #trend) figcaption strong { display: block; font-size: 12px }

.failure { border-left: 4px solid var(--bad) }
.failure h3 { margin-top: 0 }
.failure .pictures { margin-top: 12px }
.failure img { image-rendering: pixelated }
.message { white-space: pre-wrap }
pre { max-height: 24em; margin: 10px 0 0; padding: 10px 12px; overflow: auto; border-radius: 6px;
  background: var(--track); font-size: 12.5px; white-space: pre-wrap }
.command { user-select: all }
.zoom, .absent { aspect-ratio: 16 / 9; border-radius: 8px; overflow: hidden }
.zoom { background: #05070b; cursor: zoom-in }
.zoom img { display: block; width: 100%; height: 100%; object-fit: contain }
.zoom:focus img { position: fixed; inset: 0; z-index: 2; background: #05070bf2; pointer-events: none }
body:has(.zoom:focus) .zoom { pointer-events: none }
.absent { display: grid; place-items: center; padding: 16px; border: 1px dashed var(--guide);
  color: var(--muted); font-size: 13px; text-align: center }
.pictures figcaption { margin-top: 4px; font-weight: 600 }

@media (min-width: 1000px) {
  header:has(.hero) { display: grid; grid-template-columns: 1fr 46%; column-gap: 28px }
  header:has(.hero) h1 { font-size: 26px; text-wrap: balance }
  .hero { grid-area: 1 / 2 / span 12; margin: 0 }
  .page > nav { position: sticky; top: 0; z-index: 1 }
  section { scroll-margin-top: 56px }
  .answer { grid-template-columns: 3fr 2fr }
  .swept:has(.charts + .pictures) { grid-template-columns: 2fr 3fr }
}
@media (max-width: 700px) {
  .index thead { display: none }
  .index td { display: block; min-width: 0; padding: 0 0 4px; border: 0; white-space: normal }
  .index tr + tr td:first-child { padding-top: 8px; border-top: 1px solid var(--rule) }
  .bars { grid-template-columns: fit-content(35%) 1fr max-content; row-gap: 0 }
  .bars small { grid-column: 1 / -1; margin-bottom: 8px; font-size: 12px }
}
)";
}

}  // namespace rainbench::reports
