#pragma once

#include <string_view>

namespace ludus::preview {

inline constexpr std::string_view kStyle = R"css(
:root {
  color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --ink: #1d2126; --soft: #656c76; --line: #e3e1da;
  --good: #1c7a52; --info: #2c62b8; --warning: #9a5b00; --error: #bb2d2d;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #121417; --card: #1b1e23; --ink: #e8e9ec; --soft: #99a1ad; --line: #2d323a;
    --good: #5fcf9b; --info: #82b0f7; --warning: #eeb559; --error: #ff8a84;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 78rem; margin: 0 auto; padding: 2.5rem 1.5rem 4rem;
  background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, sans-serif;
}
h1 { margin: .1rem 0 .4rem; font-size: 2rem; line-height: 1.2; letter-spacing: -.02em; overflow-wrap: anywhere; }
h2 { margin: 2.25rem 0 .75rem; font-size: 1.15rem; }
p { margin: .5rem 0; }
header { margin-bottom: 1.5rem; }
small, th, .soft { color: var(--soft); }
code { font: .8rem ui-monospace, monospace; }
.tag {
  padding: .1rem .55rem; border-radius: 1rem; font-size: .78rem; font-weight: 600; white-space: nowrap;
  background: color-mix(in srgb, currentColor 13%, transparent);
}
.complete { color: var(--good); }
.info { color: var(--info); }
.warning { color: var(--warning); }
.error, .incomplete { color: var(--error); }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; overflow: auto; }
.grid { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); }
.grid + .grid { margin-top: 1rem; }
figure { margin: 0; }
figure img { display: block; width: 100%; max-height: 75vh; object-fit: contain; background: #000; }
figcaption { display: flex; justify-content: space-between; gap: 1rem; padding: .55rem .9rem; }
.figures { display: grid; grid-template-columns: 1fr 1fr; gap: 1.25rem; align-content: center; padding: 1.5rem; }
.figures b { display: block; font-size: 1.7rem; line-height: 1.25; }
.figures small { display: block; }
.figures p { grid-column: 1 / -1; margin: 0; }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .42rem .9rem; text-align: left; vertical-align: baseline; }
th { font-size: .78rem; font-weight: 600; }
td { border-top: 1px solid var(--line); overflow-wrap: anywhere; }
td:has(> code, > .tag) { white-space: nowrap; }
.number { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }
.bar { display: block; width: 6rem; height: .45rem; border-radius: 1rem; background: var(--line); overflow: hidden; }
.bar i { display: block; height: 100%; background: currentColor; }
details { margin-top: 1rem; }
summary { padding: .6rem .9rem; font-weight: 600; cursor: pointer; }
)css";

}  // namespace ludus::preview
