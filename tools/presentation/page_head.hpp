#pragma once

namespace skua::inline presentation {

/// The page loads nothing and runs nothing, and its policy holds it to that.
inline constexpr const char* page_head = R"(<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root {
  color-scheme: light dark;
  --page: #f4f6f8; --card: #fff; --text: #1c2530; --quiet: #5a6674; --rule: #dfe4ea;
  --fault: #c2500a; --fine: #007a59; --mono: ui-monospace, Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12161c; --card: #1b212a; --text: #e3e8ee; --quiet: #9aa6b4; --rule: #303945;
    --fault: #ff9452; --fine: #3fcf9f;
  }
}
body {
  max-width: 1040px; margin: 0 auto; padding: 28px 20px 48px; overflow-wrap: anywhere;
  background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif;
}
h1 { margin: 0; font-size: 26px; }
h1 small { margin-right: 12px; color: var(--quiet); font-size: inherit; font-weight: 400; }
h2 { margin: 28px 0 6px; font-size: 19px; }
h3 { margin: 0 0 8px; font-size: 15px; }
p, ul { margin: 4px 0 12px; color: var(--quiet); }
ul { padding-left: 20px; font-size: 14px; }
article, figure, .healthy {
  margin: 0 0 12px; padding: 14px 20px; break-inside: avoid;
  background: var(--card); border: 1px solid var(--rule); border-radius: 8px;
}
article { border-left: 4px solid var(--fault); }
article h3 { display: flex; flex-wrap: wrap; gap: 2px 12px; align-items: baseline; }
article strong { color: var(--fault); font: 700 17px var(--mono); }
article code { padding: 2px 8px; background: var(--page); border-radius: 4px; font: 14px var(--mono); }
article span { margin-left: auto; color: var(--quiet); font-size: 14px; font-weight: 400; }
.healthy { border-left: 4px solid var(--fine); color: var(--fine); font-weight: 600; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 4px 16px; margin: 0; }
dt { color: var(--quiet); }
dd { margin: 0; }
figure > div { overflow-x: auto; }
figcaption { margin-top: 6px; color: var(--quiet); font-size: 13px; }
svg { display: block; min-width: 720px; }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 5px 0 5px 14px; text-align: right; white-space: nowrap; }
thead th { color: var(--quiet); font-weight: 500; }
tbody tr { border-top: 1px solid var(--rule); }
tbody tr:hover { background: var(--page); }
tbody th { font: 13px var(--mono); }
th:first-child { min-width: 150px; padding-left: 0; text-align: left; white-space: normal; }
tr > :nth-child(2):last-child { width: 70%; text-align: left; white-space: normal; }
</style>
)";

}  // namespace skua::inline presentation
